"""The summary that `train` ends with."""

from collections import Counter
from math import isnan
from typing import Any

from jitguard.documents import VERSION
from jitguard.training.table import MIN_BUGGY, MIN_CLEAN
from jitguard.training.train import EarlierModel, Training
from jitguard.wording import counted, percent

_MEASURES = {
    "auc": "AUC",
    "auc_similar_size": "AUC among commits of similar size",
    "caught_in_top_10": "buggy commits in the riskiest 10%",
    "caught_in_top_20": "buggy commits in the riskiest 20%",
    "recall_at_20": "found by reading 20% of the lines",
}
_FEW_BUGGY = 30
_MODEL_IN_USE: dict[EarlierModel, str] = {
    None: "jitguard keeps the starter model.",
    "kept": "jitguard keeps the earlier model, .git/jitguard/model.json.",
    "set aside": "jitguard now uses the starter model. The earlier model knows commits beyond --rev, "
    "so it is set aside as model.json.previous.",
}


def training_document(training: Training, earlier: EarlierModel) -> dict[str, Any]:
    # A model that was not installed is vouched for by no figure.
    backtest = None if earlier == "kept" else training.backtest
    methods = {link.commit: link.method for link in reversed(training.labels.links)}
    sources = {bug.fix: bug.source for bug in training.labels.bugs if bug.source}
    return {
        **VERSION,
        "model": "trained" if earlier == "kept" else training.model.kind,
        "earlier_model": earlier,
        "commits": training.commits,
        "newly_mined": training.newly_mined,
        "fixes": len(methods),
        "fixes_by_method": dict(Counter(methods.values()).most_common()),
        "named_causes": len(sources),
        "named_causes_by_source": dict(Counter(sources.values()).most_common()),
        "szz": training.labels.variant,
        "files_by_variant": training.files_by_variant,
        "bounded_fixes": training.bounded_fixes,
        "unread_files": training.unread_files,
        "examples": len(training.ripe),
        "buggy": int(training.ripe.buggy.sum()),
        "too_young": len(training.table) - len(training.ripe),
        "local_trust": training.model.changes.trust,
        "local_file_trust": training.model.files.trust,
        "base_rate": round(training.model.changes.base_rate, 4),
        "backtest": backtest
        and {
            "commits": len(backtest.oids),
            "buggy": int(backtest.buggy.sum()),
            **{
                name: {measure: None if isnan(value) else round(value, 4) for measure, value in column.items()}
                for name, column in backtest.table().items()
            },
        },
    }


def training_text(training: Training, earlier: EarlierModel) -> str:
    facts = training_document(training, earlier)
    methods = ", ".join(f"{count:,} {method}" for method, count in facts["fixes_by_method"].items())
    variants = ", ".join(
        f"{n:,} files by {v.upper()}-SZZ" for v, n in sorted(facts["files_by_variant"].items(), reverse=True)
    )
    lines = [
        f"History   {facts['commits']:,} commits, {facts['newly_mined']:,} newly read",
        f"Fixes     {facts['fixes']:,}" + (f" ({methods})" if methods else ""),
    ]
    if facts["named_causes"]:
        sources = ", ".join(f"{count:,} {source}" for source, count in facts["named_causes_by_source"].items())
        named = counted(facts["named_causes"], "fix has", "fixes have")
        lines.append(f"Causes    {named} a named cause, which is believed instead of SZZ ({sources})")
    if variants:
        lines.append(f"Traced    {variants}")
    if facts["bounded_fixes"]:
        bounded = counted(facts["bounded_fixes"], "very large fix was", "very large fixes were")
        lines.append(f"          {bounded} traced only in part")
    if facts["unread_files"]:
        lines.append(f"Unread    {facts['unread_files']:,} file versions are missing or over 4 MB")
    lines.append(
        f"Examples  {facts['examples']:,} commits to source code, {facts['buggy']:,} of which later needed a fix;"
        f" {facts['too_young']:,} more are too young to tell"
    )
    if training.model.kind == "starter":
        return "\n".join(
            [
                *lines,
                f"\nToo few fixes to learn from: training needs {MIN_BUGGY} commits that needed a fix and "
                f"{MIN_CLEAN} that did not.",
                _MODEL_IN_USE[earlier],
                "If fixes are missing above, see `jitguard links` and the [fixes] settings.",
            ]
        )
    if earlier == "kept":
        return "\n".join(
            [
                *lines,
                "\njitguard keeps the earlier model, which learned from a branch over twice as long.",
                "To replace it all the same, name this branch or commit with --rev.",
            ]
        )
    lines += [f"Model     {_model_line(facts)}", "", *_backtest_lines(facts["backtest"])]
    if facts["local_trust"] and facts["backtest"] and training.model.provenance.learner != "paper":
        lines.append(
            "The local forest's share was also chosen with those commits, which flatters its ranking a little."
        )
    return "\n".join(lines)


def _model_line(facts: dict[str, Any]) -> str:
    chances = f"this repository's own chances (typical: {percent(facts['base_rate'])}) and percentiles"
    if trust := facts["local_trust"]:
        return f"{percent(trust)} local forest{', the rest the starter' if trust < 1 else ''}, with {chances}"
    files = ", and a better order of files" if facts["local_file_trust"] else ""
    return f"local training adds nothing to the starter's ranking of commits; it adds {chances}{files}"


def _backtest_lines(backtest: dict[str, Any] | None) -> list[str]:
    if backtest is None:
        return ["No backtest: too few of the later commits needed a fix, so the accuracy here is unknown."]
    lines = [
        f"Backtest on the latest {backtest['commits']:,} of those commits ({backtest['buggy']:,} buggy), "
        "by forests that knew only what came before:",
        f"{'':<37}{'jitguard':>9}{'starter':>9}{'lines added':>13}",
    ]
    for measure, title in _MEASURES.items():
        values = [backtest[name][measure] for name in ("jitguard", "starter", "lines_added")]
        cells = ["-" if v is None else f"{v:.3f}" if "auc" in measure else f"{v:.0%}" for v in values]
        lines.append(f"  {title:<35}{cells[0]:>9}{cells[1]:>9}{cells[2]:>13}")
    own = backtest["jitguard"]
    lines += [
        f"The model gives them a {percent(own['mean_chance'])} chance on average, or "
        f"{percent(own['mean_chance_by_now'])} by their present age; "
        f"{percent(backtest['buggy'] / backtest['commits'])} have needed a fix so far.",
        f"Its chances, fitted partly to them, are off by {own['calibration_error']:.1%}; "
        f"fitted before them, they were off by {own['forward_calibration_error']:.1%}.",
    ]
    if backtest["jitguard"]["auc"] <= backtest["lines_added"]["auc"]:
        lines.append("On this history the model ranks commits no better than counting added lines.")
    if backtest["buggy"] < _FEW_BUGGY:
        lines.append("With so few buggy commits, these figures are rough.")
    return lines
