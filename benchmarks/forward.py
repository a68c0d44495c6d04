"""The forward test: train at 65% of each history, and score the next 25% against outside labels.

python -m benchmarks.forward CLONES DATA [--szz VARIANT] [--tuning]
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.forward_data import LABEL_SETS, Subject, candidates, subjects
from jitguard.features.rows import CHANGE_LAYOUT, feature_rows
from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.model.storage import load_starter
from jitguard.project import Project
from jitguard.review.scoring import level_of
from jitguard.szz.labelling import label
from jitguard.training.backtest import ranking_measures
from jitguard.training.examples import stored_change
from jitguard.training.measures import calibration_error
from jitguard.training.train import train

Scores = dict[str, dict[str, float]]

_MIN_POSITIVES = 10
_COLUMNS = {
    "auc": "AUC",
    "auc_similar_size": "AUC, similar size",
    "caught_in_top_10": "In top 10%",
    "caught_in_top_20": "In top 20%",
    "recall_at_20": "Recall@20%",
    "false_alarms": "False alarms",
    "calibration_error": "Calibration error",
    "high": "High",
}


def measure(clone: Path, subject: Subject, szz: str, marks: tuple[float, float]) -> Scores | None:
    with Project.open(clone) as project:
        with mined_history(project, subject.head) as mined:
            commits = candidates(mined, subject)
        start, end = (int(len(commits) * mark) for mark in marks)
        scored = commits[start:end]
        buggy = np.array([commit.buggy for commit in scored])
        if buggy.sum() < _MIN_POSITIVES:
            return None
        with mined_history(project, commits[start - 1].oid) as mined:
            links = find_links(mined)
            models = {
                "paper's forest": train(mined, links, variant=szz, learner="paper").model,
                "starter": load_starter(),
                "trained": train(mined, links, variant=szz).model,
            }
            rows = [feature_rows(*stored_change(mined.history, c.oid), for_paper=True) for c in scored]
        with mined_history(project, subject.head) as mined:
            accused = {bug.introducer for bug in label(mined, find_links(mined), szz).bugs}
    if models["paper's forest"].kind != "trained":
        # With too few fixes the product falls back to the starter, which is not the paper's doing.
        del models["paper's forest"]

    sizes, churn = np.array([float(c.lines_added) for c in scored]), np.array([c.churn for c in scored])
    production = np.array([row.change[CHANGE_LAYOUT.index("added")] if row.files else 0.0 for row in rows])
    risks = {name: np.array([model.change_risk(row) for row in rows]) for name, model in models.items()}
    # Size has no threshold of its own, so it calls as many commits risky as the trained model does.
    safe_share = np.mean(risks["trained"] <= models["trained"].changes.base_rate)
    scores = {
        name: ranking_measures(buggy, size, sizes, churn, float(np.quantile(size, safe_share)))
        for name, size in {"lines added": sizes, "production lines added": production}.items()
    }
    spoken_of = np.array([bool(row.files) for row in rows])
    own_labels = np.array([commit.oid in accused for commit in scored])
    for name, model in models.items():
        scores[name] = ranking_measures(buggy, risks[name], sizes, churn, model.changes.base_rate)
        levels = [level_of(model, risk, model.commit_scale.percentile(risk)) for risk in risks[name]]
        scores[name]["high"] = levels.count("high") / len(levels)
        if model.kind == "trained":
            scores[name]["calibration_error"] = calibration_error(own_labels[spoken_of], risks[name][spoken_of])
    print(
        f"{subject.repository}: {len(scored)} commits, {buggy.sum()} buggy, {models['trained'].kind},",
        f"trust {models['trained'].changes.trust};",
        ", ".join(f"{name} {row['auc']:.3f}" for name, row in scores.items()),
        f"; calibration error {scores['trained'].get('calibration_error', np.nan):.3f}",
        file=sys.stderr,
    )
    return scores


def print_table(results: dict[str, list[Scores]]) -> None:
    print("| Labels | Score | Repositories |", " | ".join(_COLUMNS.values()), "|")
    print("|---" * (3 + len(_COLUMNS)) + "|")
    for label_set in LABEL_SETS:
        for name in ("lines added", "production lines added", "paper's forest", "starter", "trained"):
            rows = [scores[name] for scores in results[label_set] if name in scores]
            cells = []
            for key in _COLUMNS:
                values = [row[key] for row in rows if key in row]
                cells.append(f"{np.mean(values):.{1 if key == 'false_alarms' else 3}f}" if values else "")
            print(f"| {label_set} | {name} | {len(rows)} |", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--szz", default="ra")
    parser.add_argument("--tuning", action="store_true", help="score 45%% to 65%%, for choosing settings")
    options = parser.parse_args()
    results: dict[str, list[Scores]] = defaultdict(list)
    for subject in subjects(options.data):
        clone = options.clones / subject.repository.replace("/", "+")
        if scores := measure(clone, subject, options.szz, (0.45, 0.65) if options.tuning else (0.65, 0.9)):
            results[subject.label_set].append(scores)
    print_table(results)


if __name__ == "__main__":
    main()
