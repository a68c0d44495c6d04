"""The published figures of both papers beside those of `jitguard study`, as Markdown.

python -m benchmarks.papers CLONES DATA [--only fan|kondo] [--bootstraps N] [--repetitions N] [--state-dir DIR]
"""

import argparse
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.published import FAN, FAN_GROUPS, FAN_NF_FIRST, KONDO
from jitguard.cli.common import progress_bars
from jitguard.git.repository import Repository
from jitguard.issues.loading import load_issues
from jitguard.parallel import Progress
from jitguard.project import Project
from jitguard.settings import PAPER_VARIANTS
from jitguard.study.fan.experiment import study_szz
from jitguard.study.fan.reading import read_tables
from jitguard.study.kondo.experiment import Design, study_links
from jitguard.study.results import StudyResult, grouped
from jitguard.study.resume import default_folder

_PROJECTS = [name for name in FAN if name != "mean"]
_TOLERANCES = {"auc": (0.01, 0.02), "recall_at_20": (0.02, 0.04)}
"""For the mean, and for one project."""
_KONDO_UNTIL = 1_583_452_800
"""6 March 2020, the day after the newest commit that the paper studied."""


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows)))


def compare_fan(result: StudyResult) -> None:
    ours = {
        (row["table"], row["labels"], row.get("classifier") or row["order"], row.get("balanced")): row
        for row in (*result["models"], *result["effort"])
    }
    rows, misses = [], []
    for group, (measure, model, balanced) in enumerate(FAN_GROUPS):
        title = f"{'AUC' if measure == 'auc' else 'Recall@20%'}, {model}{', undersampled' * bool(balanced)}"
        means, gaps = [], []
        for place, labels in enumerate(PAPER_VARIANTS):
            values = {name: ours[name, labels, model, balanced][measure] for name in _PROJECTS}
            values["mean"] = fmean(values.values())
            published = {name: int(FAN[name].split()[group].split(",")[place]) / 100 for name in FAN}
            means.append(f"{published['mean']:.2f} / {values['mean']:.3f}")
            gaps += [(abs(values[name] - published[name]), name) for name in _PROJECTS]
            misses += [
                f"{title}, {labels}, {name}: {published[name]:.2f} / {value:.3f}"
                for name, value in values.items()
                if abs(value - published[name]) > _TOLERANCES[measure][name != "mean"]
            ]
        rows.append([title, *means, "{:.3f} ({})".format(*max(gaps))])
    first = grouped(result["importance"], "classifier", "labels", "metric", "rank")
    for model, counts in FAN_NF_FIRST.items():
        cells = [
            f"{n} / {len(first.get((model, labels, 'nf', 1), []))}"
            for n, labels in zip(counts, PAPER_VARIANTS, strict=True)
        ]
        rows.append([f"Projects where nf ranks first, {model}", *cells, ""])
    print(f"Fan et al. / jitguard, over {result['bootstraps']} bootstraps\n")
    print_table(["Measure, model", *PAPER_VARIANTS, "Widest gap in a project"], rows)
    print("Outside the tolerance:", *misses or ["none"], sep="\n- ", end="\n\n")


def compare_kondo(clone: Path, issues: Path, repetitions: int, folder: Path, progress: Progress) -> None:
    design = Design((50, 10), repetitions, 0, (*KONDO, "default"), seed=0)
    with TemporaryDirectory() as copy:
        tip = join_branches(clone, copy)
        with Project.open(copy) as project:
            result = study_links(project, tip, load_issues(project, [issues]), design, folder, progress)
    print("Kondo et al. / jitguard, over {repetitions} repetitions".format(**result))
    print("{commits} commits, {fixes} fixes, {fixed_bugs} fixed bugs\n".format(**result))
    print_table(
        ["Deleted", "Linker", "Precision", "Recall", "F1", "Recovery rate"],
        (
            [f"{row['deleted']}%", row["linker"]]
            + [
                (f"{KONDO[row['linker']][row['deleted']][n]:.3f}" if row["linker"] in KONDO else "-")
                + f" / {row[name]:.3f}"
                for n, name in enumerate(("precision", "recall", "f1", "recovery_rate"))
            ]
            for row in result["recovery"]
        ),
    )


def join_branches(clone: Path, copy: str) -> str:
    """The paper studies every branch. This makes, in a copy, a merge of them all as they were then."""
    with Repository(clone) as source:
        listing = source.run("rev-list", "--parents", f"--min-age={_KONDO_UNTIL}", "--branches", "--remotes", "--tags")
        main = source.run("rev-list", "-1", f"--min-age={_KONDO_UNTIL}", "HEAD").decode().strip()
    subprocess.run(["git", "clone", "--quiet", "--shared", "--bare", clone, copy], check=True)
    commits = [line.split() for line in listing.decode().splitlines()]
    tips = {commit[0] for commit in commits} - {parent for commit in commits for parent in commit[1:]}
    with Repository(copy) as target:
        tree = target.run("rev-parse", f"{main}^{{tree}}").decode().strip()
        parents = "".join(f"parent {oid}\n" for oid in (main, *sorted(tips - {main})))
        who = f"benchmark <benchmark@example.com> {_KONDO_UNTIL} +0000"
        merge = f"tree {tree}\n{parents}author {who}\ncommitter {who}\n\nJoin all branches\n"
        return target.run("hash-object", "-t", "commit", "-w", "--stdin", stdin=merge.encode()).decode().strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("fan", "kondo"))
    parser.add_argument("--bootstraps", type=int, default=100)
    parser.add_argument("--repetitions", type=int, default=20)
    parser.add_argument("--state-dir", type=Path, default=default_folder())
    options = parser.parse_args()
    with progress_bars() as progress:
        if options.only != "kondo":
            tables = read_tables(options.data / "fan" / f"{name}.csv.gz" for name in _PROJECTS)
            rounds = {"bootstraps": options.bootstraps, "importance_bootstraps": 25}
            compare_fan(study_szz(tables, **rounds, seed=0, folder=options.state_dir, progress=progress))
        if options.only != "fan":
            issues = options.data / "issues" / "zookeeper.jsonl.gz"
            compare_kondo(options.clones / "apache+zookeeper", issues, options.repetitions, options.state_dir, progress)


if __name__ == "__main__":
    main()
