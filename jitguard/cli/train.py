"""`train` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import ClusterOption, Format, FormatOption, RevOption, SzzOption
from jitguard.cli.links import IssuesOption, LinkerOption, TrackerOption, open_linked
from jitguard.cli.workers import JobsOption
from jitguard.errors import JitguardError
from jitguard.pool import own_workers
lazy from jitguard.documents import to_json
lazy from jitguard.model.choice import trained_model_path
lazy from jitguard.model.storage import load_model, save_model
lazy from jitguard.project import Project
lazy from jitguard.training import train as training
lazy from jitguard.training.summary import training_document, training_text


def train(
    rev: RevOption = "HEAD",
    szz: SzzOption = None,
    issues: IssuesOption = None,
    tracker: TrackerOption = None,
    linker: LinkerOption = None,
    offline: Annotated[bool, typer.Option("--offline", help="Use the stored issues without syncing.")] = False,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Mine the history, label it, fit a model and backtest it."""
    if offline and tracker:
        raise JitguardError(
            "--offline and --tracker were both given", "Drop --offline to sync, or --tracker to use the stored issues."
        )
    with own_workers(), open_linked(rev, issues, tracker, linker, cluster, online=not offline) as (mined, links):
        result = training.train(mined, links, variant=szz and szz.value)
        earlier = training.keep(mined, result, is_chosen_revision=rev != "HEAD")
    is_json = output_format is Format.JSON
    print(to_json(training_document(result, earlier)) if is_json else training_text(result, earlier))


def export(file: Annotated[Path, typer.Argument(dir_okay=False, help="Where to write the model.")]) -> None:
    """Write the trained model as one file, for the team or CI."""
    with Project.open() as project:
        trained = Path(trained_model_path(project))
    if not trained.exists():
        raise JitguardError("this repository has no trained model", "Run `jitguard train` first.")
    model = load_model(trained)
    file.parent.mkdir(parents=True, exist_ok=True)
    save_model(model, file)
    print(f"Wrote {file}. Use it with --model, or with the `model` setting.")
