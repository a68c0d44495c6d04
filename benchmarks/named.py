"""The named-regression test: commits, files and lines, against the regressions that developers named.

python -m benchmarks.named CLONES DATA CACHE [--repo OWNER/NAME ...] [--model FILE] [--tuning] [--warnings]

CACHE keeps each repository's rows and latest figures, and each clone its mined history, so only a first run is slow.
The table covers all repositories that have figures there.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from math import comb
from pathlib import Path
from statistics import mean

from benchmarks.named_data import Row, cached_rows, fixes_by_cause, heads, is_production
from jitguard.changes.change import Change
from jitguard.git.commits import read_commits
from jitguard.history.past import Past
from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.model.risk import Model
from jitguard.model.storage import load_model
from jitguard.project import Project
from jitguard.review.assessor import Assessor
from jitguard.review.scoring import review_order
from jitguard.training.examples import stored_change
from jitguard.training.measures import auc
from jitguard.training.train import train

Figures = dict[str, float]

_SHOWN = 5
_MANY_LINES = 10
_COLUMNS = (
    "Named",
    "AUC",
    "AUC, starter",
    "AUC, lines added",
    "Riskiest file",
    "Largest file",
    "Five lines",
    "Five at random",
    "Five of new code at random",
    "Warned",
)


def trained_at(project: Project, revision: str) -> Model:
    with mined_history(project, revision) as mined:
        return train(mined, find_links(mined)).model


def measure(project: Project, scored: list[Row], model: Model, *, with_warnings: bool) -> Figures:
    named = [row for row in scored if row.is_named]
    hits: dict[str, list[float]] = defaultdict(list)
    with mined_history(project) as mined, Assessor(project) as assessor:
        stored = {row.oid: stored_change(mined.history, row.oid) for row in scored}
        inputs = [model.rows(change, past if model.needs_history else None) for change, past in stored.values()]
        changes = assessor.changes.commits(read_commits(project.repository, [row.oid for row in named]))
        for row, change in zip(named, changes, strict=True):
            for name, hit in _pointers(row, change, stored[row.oid][1], model):
                hits[name].append(hit)
            if with_warnings:
                warned = {f.path for f in assessor.assess(change).findings if f.severity == "warning"}
                hits["Warned"].append(not warned.isdisjoint(row.fixed_files))
    labels = [row.is_named for row in scored]
    starter = model._replace(changes=model.changes._replace(local=None, trust=0.0))
    return {
        "Named": len(named),
        "AUC": auc(labels, list(map(model.change_risk, inputs))),
        "AUC, starter": auc(labels, list(map(starter.change_risk, inputs))),
        "AUC, lines added": auc(labels, [sum(row.added.values()) for row in scored]),
        **{name: mean(values) for name, values in hits.items()},
    }


def _pointers(row: Row, change: Change, past: Past, model: Model) -> Iterator[tuple[str, float]]:
    """Whether the files and lines that jitguard and the baselines point to hold the fault."""
    if not row.faulty:
        return
    files = review_order(change, model.rows(change.record, past), None, model, order="risk", detailed=len(change.files))
    if len(row.added) > 1:
        yield "Riskiest file", bool(files) and files[0].path in row.faulty
        yield "Largest file", max(row.added, key=row.added.__getitem__) in row.faulty
    faulty = {(path, line) for path, lines in row.faulty.items() for line in lines}
    added = {
        (file.path, line)
        for file in change.files
        if is_production(file.path)
        for hunk in file.diff.hunks
        for line, text in enumerate(hunk.added.split(b"\n"), hunk.new_start)
        if text.strip()
    }
    if len(added) > _MANY_LINES:
        rated = sorted((line.risk, (file.path, line.line - 1)) for file in files for line in file.lines)
        code = {(file.path, line) for file in change.files if file.edits for line in file.edits.fresh_lines()}
        yield "Five lines", not faulty.isdisjoint(place for _, place in rated[-_SHOWN:])
        yield "Five at random", _chance_of_hit(len(added), len(added & faulty))
        yield "Five of new code at random", _chance_of_hit(len(code), len(code & faulty))


def _chance_of_hit(lines: int, faulty: int) -> float:
    drawn = min(_SHOWN, lines)
    return 1 - comb(lines - faulty, drawn) / comb(lines, drawn)


def print_table(results: dict[str, Figures]) -> None:
    columns = [name for name in _COLUMNS if all(name in figures for figures in results.values())]
    means = {name: mean(figures[name] for figures in results.values()) for name in columns}
    print("| Repository |", " | ".join(columns), "|")
    print("|---" + "|--:" * len(columns) + "|")
    for repository, figures in {**results, "Mean": means}.items():
        cells = (
            f"{figures[name]:{'.0f' if name == 'Named' else '.3f' if 'AUC' in name else '.1%'}}" for name in columns
        )
        print(f"| {repository} |", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--repo", nargs="*", help="measure only these again")
    parser.add_argument("--model", type=Path, help="score this model instead of training one")
    parser.add_argument("--tuning", action="store_true", help="score 45%% to 65%%, for choosing settings")
    parser.add_argument("--warnings", action="store_true", help="also run the findings, which is slow")
    options = parser.parse_args()
    marks = (0.45, 0.65) if options.tuning else (0.65, 0.9)
    kept = options.cache / f"named-{options.model.stem if options.model else 'trained'}-{marks[0]}.json"
    results: dict[str, Figures] = json.loads(kept.read_text()) if kept.exists() else {}
    for name in heads(options.data, "named-test") if options.repo is None else options.repo:
        with Project.open(options.clones / name.replace("/", "+")) as project:
            head, fixes = heads(options.data, "named")[name], fixes_by_cause(options.data, name)
            rows = cached_rows(project.repository, head, fixes, options.cache)
            start, end = (int(len(rows) * mark) for mark in marks)
            model = load_model(options.model) if options.model else trained_at(project, rows[start - 1].oid)
            results[name] = measure(project, rows[start:end], model, with_warnings=options.warnings)
        kept.write_text(json.dumps(results))
    print_table(results)


if __name__ == "__main__":
    main()
