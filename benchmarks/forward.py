"""The forward test: train at 65% of each history, and score the next 25% against outside labels.

python -m benchmarks.forward CLONES DATA CACHE [--repo OWNER/NAME ...] [--starter FILE] [--szz VARIANT]
    [--issues] [--paper] [--tuning]

CACHE keeps each repository's rows. Empty it after a change to reading, linking or SZZ.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.forward_data import LABEL_SETS, subjects
from benchmarks.forward_rows import Setup, Stretch, cached_stretch
from jitguard.features.rows import CHANGE_LAYOUT
from jitguard.files import shipped
from jitguard.model.risk import Model
from jitguard.model.storage import load_model
from jitguard.review.scoring import level_of
from jitguard.settings import Settings
from jitguard.training.backtest import ranking_measures
from jitguard.training.fitting import fit
from jitguard.training.measures import calibration_error
from jitguard.training.table import Table, can_learn_from

Scores = dict[str, dict[str, float]]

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


def models_for(known: Table, starter: Model, *, with_paper: bool) -> dict[str, Model]:
    """With too few fixes the product falls back to the starter, which is not the paper's doing."""
    days = Settings().train.ripening_days
    if not can_learn_from(known.ripe(days)):
        return {"starter": starter, "trained": starter}
    paper = {"paper's forest": fit(known, starter, days, "paper").model} if with_paper else {}
    return {**paper, "starter": starter, "trained": fit(known, starter, days).model}


def measure(stretch: Stretch, models: dict[str, Model]) -> Scores:
    _, scored, rows, accused = stretch
    buggy = np.array([commit.buggy for commit in scored])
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
    for name, model in models.items():
        scores[name] = ranking_measures(buggy, risks[name], sizes, churn, model.changes.base_rate)
        levels = [level_of(model, risk, model.commit_scale.percentile(risk)) for risk in risks[name]]
        scores[name]["high"] = levels.count("high") / len(levels)
        if model.kind == "trained":
            scores[name]["calibration_error"] = calibration_error(accused[spoken_of], risks[name][spoken_of])
    return scores


def summary(stretch: Stretch, model: Model, scores: Scores) -> str:
    aucs = ", ".join(f"{name} {row['auc']:.3f}" for name, row in scores.items())
    return (
        f"{len(stretch.scored)} commits, {sum(commit.buggy for commit in stretch.scored)} buggy, {model.kind}, "
        f"trust {model.changes.trust}; {aucs}; "
        f"calibration error {scores['trained'].get('calibration_error', np.nan):.3f}"
    )


def print_table(results: dict[str, list[Scores]]) -> None:
    print("| Labels | Score | Repositories |", " | ".join(_COLUMNS.values()), "|")
    print("|---" * (3 + len(_COLUMNS)) + "|")
    for label_set in LABEL_SETS:
        for name in ("lines added", "production lines added", "paper's forest", "starter", "trained"):
            rows = [scores[name] for scores in results[label_set] if name in scores]
            if not rows:
                continue
            cells = []
            for key in _COLUMNS:
                values = [row[key] for row in rows if key in row]
                cells.append(f"{np.mean(values):.{1 if key == 'false_alarms' else 3}f}" if values else "")
            print(f"| {label_set} | {name} | {len(rows)} |", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--repo", nargs="+", help="measure only these")
    parser.add_argument("--starter", default=shipped("models", "starter.json"))
    parser.add_argument("--szz", default="ra")
    parser.add_argument("--issues", action="store_true", help="link fixes to DATA/issues/NAME.jsonl.gz")
    parser.add_argument("--paper", action="store_true", help="also fit the forest of Fan et al.")
    parser.add_argument("--tuning", action="store_true", help="score 45%% to 65%%, for choosing settings")
    options = parser.parse_args()
    starter = load_model(options.starter)
    results: dict[str, list[Scores]] = defaultdict(list)
    for subject in subjects(options.data):
        if options.repo and subject.repository not in options.repo:
            continue
        owner, name = subject.repository.split("/")
        issues = options.data / "issues" / f"{name}.jsonl.gz" if options.issues else None
        setup = Setup((0.45, 0.65) if options.tuning else (0.65, 0.9), options.szz, options.paper, issues)
        if stretch := cached_stretch(options.clones / f"{owner}+{name}", subject, setup, options.cache):
            models = models_for(stretch.known, starter, with_paper=options.paper)
            scores = measure(stretch, models)
            print(f"{subject.repository}: {summary(stretch, models['trained'], scores)}", file=sys.stderr)
            results[subject.label_set].append(scores)
    print_table(results)


if __name__ == "__main__":
    main()
