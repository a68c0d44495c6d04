"""Which model a command uses."""

import os
from contextlib import suppress

from jitguard.errors import JitguardError
from jitguard.model.risk import Model
from jitguard.model.storage import BadModel, load_model, load_starter, parse_model
from jitguard.project import Project


def trained_model_path(project: Project) -> str:
    return os.path.join(project.repository.state_dir, "model.json")


def choose_model(project: Project, path: str | None = None) -> tuple[Model, list[str]]:
    """The model at `path`, else the settings' model, else the trained one, else the starter.

    A starter in the settings yields to a trained model, which was built on it. A model that cannot
    be used gives way to the shipped starter, with a note that says why. A `path` that names no
    file is a slip of the user's, and is refused.
    """
    if path and not os.path.exists(path):
        raise JitguardError(f"there is no model at {path}", "Check the path, or write one with `jitguard export`.")
    try:
        if path:
            return load_model(path), []
        shared = _shared_model(project, project.settings.model) if project.settings.model else None
        if (shared is None or shared.kind == "starter") and os.path.exists(trained_model_path(project)):
            return load_model(trained_model_path(project)), []
        return shared or load_starter(), []
    except BadModel as error:
        return load_starter(), [f"used the starter model: {error}"]


def starter_of(project: Project) -> Model:
    """What training builds on: an organisation's starter if the settings name one, else the shipped one."""
    # The setting may name the very file that this training is to be exported to.
    with suppress(BadModel):
        if project.settings.model and (shared := _shared_model(project, project.settings.model)).kind == "starter":
            return shared
    return load_starter()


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
