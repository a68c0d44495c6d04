"""Which model a command uses."""

import os

from jitguard.model.risk import Model
from jitguard.model.storage import BadModel, load_model, load_starter, parse_model
from jitguard.workflow.project import Project


def trained_model_path(project: Project) -> str:
    return os.path.join(project.repository.state_dir, "model.json")


def choose_model(project: Project, path: str | None = None) -> tuple[Model, list[str]]:
    """The model at `path`, else the settings' model, else the trained one, else the starter.

    One that cannot be used gives way to the starter, with a note that says why.
    """
    try:
        if path:
            return load_model(path), []
        if shared := project.settings.model:
            return _shared_model(project, shared), []
        if os.path.exists(trained_model_path(project)):
            return load_model(trained_model_path(project)), []
    except BadModel as error:
        return load_starter(), [f"used the starter model because {error}"]
    return load_starter(), []


def _shared_model(project: Project, name: str) -> Model:
    path = os.path.expanduser(name.replace("\\", "/"))
    if os.path.isabs(path):
        return load_model(path)
    if project.settings_from is None and project.repository.work_tree:
        return load_model(os.path.join(project.repository.work_tree, path))
    content = project.read_file(path.removeprefix("./"))
    if content is None:
        raise BadModel(f"the model {name} is not committed", "Commit it, or correct the `model` setting.")
    return parse_model(content, name)
