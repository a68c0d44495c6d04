"""`study szz` and `study links`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import (
    ClusterOption,
    OutputOption,
    RevOption,
    SzzOption,
    check_output,
    format_by_suffix,
    progress_bars,
)
from jitguard.cli.links import IssuesOption, LinkerOption, TrackerOption, open_linked
from jitguard.cli.workers import JobsOption
from jitguard.cluster import on_cluster
from jitguard.errors import JitguardError
from jitguard.study.digest import Digest
from jitguard.study.results import StudyResult
from jitguard.terminal import warn, write
lazy from jitguard.documents import VERSION, to_json
lazy from jitguard.issues.loading import load_issues, sync_tracker
lazy from jitguard.project import Project
lazy from jitguard.study.estimator import export_estimator, fitted_estimator
lazy from jitguard.study.fan.experiment import study_szz
lazy from jitguard.study.fan.reading import read_history, read_tables
lazy from jitguard.study.fan.wording import digest as fan_digest
lazy from jitguard.study.formats import study_csv, study_markdown, study_text
lazy from jitguard.study.kondo.experiment import Design, study_links
lazy from jitguard.study.kondo.wording import digest as kondo_digest
lazy from jitguard.study.page import study_page
lazy from jitguard.study.resume import default_folder

app = typer.Typer(no_args_is_help=True, help="Run the experiments of the two papers.")

_MAX_ROUNDS = 10_000


class StudyFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    HTML = "html"


StudyFormatOption = Annotated[
    StudyFormat | None, typer.Option("--format", case_sensitive=False, help="Default: by --output's suffix, or text.")
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32, help="The same seed gives the same result.")]
StateOption = Annotated[
    Path | None,
    typer.Option(
        "--state-dir", file_okay=False, help="Where finished work is kept. Default: ~/.cache/jitguard/studies."
    ),
]


@app.command()
def szz(
    tables: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[TABLE]...", help="Fan et al.'s tables, or `dataset` exports. Default: this repository."
        ),
    ] = None,
    bootstraps: Annotated[int, typer.Option(min=1, max=_MAX_ROUNDS, help="The paper used 1,000.")] = 100,
    importance_bootstraps: Annotated[int, typer.Option(min=0, help="How many of them rank the metrics.")] = 25,
    rev: RevOption = "HEAD",
    issues: IssuesOption = None,
    tracker: TrackerOption = None,
    linker: LinkerOption = None,
    seed: SeedOption = 0,
    state: StateOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    output: OutputOption = None,
    output_format: StudyFormatOption = None,
) -> None:
    """Measure what each SZZ variant's wrong labels cost a model (Fan et al. 2019)."""
    check_output(output, tables or issues or [])
    if not tables:
        with open_linked(rev, issues, tracker, linker, cluster) as (mined, found):
            changes = [read_history(mined, found)]
    elif issues or tracker or linker or rev != "HEAD":
        raise JitguardError("a table is labelled already", "Leave out --rev, --issues, --tracker and --linker.")
    else:
        changes = read_tables(tables)
    with on_cluster(cluster), progress_bars() as progress:
        result = study_szz(
            changes,
            bootstraps=bootstraps,
            importance_bootstraps=importance_bootstraps,
            seed=seed,
            folder=state or default_folder(),
            progress=progress,
        )
    _print(result, fan_digest(result), output, output_format)


@app.command()
def links(
    issues: IssuesOption = None,
    tracker: TrackerOption = None,
    delete: Annotated[
        list[int] | None,
        typer.Option(min=1, max=99, metavar="PERCENT", help="Of the links; repeat it for several. Default: 10 to 50."),
    ] = None,
    linker: Annotated[
        list[str] | None,
        typer.Option(help="Study only this linker; repeat it for several. `all` predicts with every combination."),
    ] = None,
    repetitions: Annotated[int, typer.Option(min=1, max=_MAX_ROUNDS, help="The paper used 100.")] = 10,
    prediction_repetitions: Annotated[
        int, typer.Option(min=0, help="How many of them go on to prediction. The paper used 20.")
    ] = 3,
    rev: RevOption = "HEAD",
    seed: SeedOption = 0,
    state: StateOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    output: OutputOption = None,
    output_format: StudyFormatOption = None,
) -> None:
    """Delete issue links, and measure how well each linker makes up for them (Kondo et al. 2022)."""
    check_output(output, issues or [])
    if issues and tracker:
        raise JitguardError("--issues and --tracker were both given", "Choose one.")
    percents = sorted(set(delete or range(10, 51, 10)))
    design = Design(percents, repetitions, prediction_repetitions, [name.lower() for name in linker or ()], seed)
    with Project.open() as project, on_cluster(cluster), progress_bars() as progress:
        if tracker:
            sync_tracker(project, tracker, warn, progress)
        if not (known := load_issues(project, issues or (), warn)):
            raise JitguardError("this study needs the project's issues", "Add --issues FILE or --tracker ADDRESS.")
        result = study_links(project, rev, known, design, state or default_folder(), progress)
    for note in result["notes"]:
        warn(note)
    _print(result, kondo_digest(result), output, output_format)


@app.command()
def estimator(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Where to write it, such as forest.joblib.")],
    rev: RevOption = "HEAD",
    szz: SzzOption = None,
    issues: IssuesOption = None,
    tracker: TrackerOption = None,
    linker: LinkerOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Write the scikit-learn forest that this history gives, for `joblib.load` in a notebook."""
    check_output(file, issues or [])
    with open_linked(rev, issues, tracker, linker, cluster) as (mined, found):
        export_estimator(fitted_estimator(mined, found, szz and szz.value), file)
    print(f"Wrote {file}. Load it with joblib.load; feature_names_in_ lists its inputs.")


def _print(result: StudyResult, digest: Digest, output: Path | None, chosen: StudyFormat | None) -> None:
    match chosen or format_by_suffix(output, StudyFormat.TEXT):
        case StudyFormat.HTML:
            text = study_page(result, digest)
        case StudyFormat.JSON:
            text = to_json({**VERSION, **result}) + "\n"
        case StudyFormat.CSV:
            text = study_csv(result)
        case StudyFormat.MARKDOWN:
            text = study_markdown(digest)
        case _:
            text = study_text(digest)
    write(text, output)
