"""A table of changes with the four SZZ labels, and its preparation for the models."""

from dataclasses import dataclass

import numpy as np

from jitguard.errors import JitguardError
from jitguard.model.orders import ONEWAY_METRICS, oneway
from jitguard.study.fan.collinearity import dropped_metrics
from jitguard.training.table import Floats, Integers, Mask

TRUTH = "ra"
"""The labels that every model is tested against."""

# Of two correlated metrics the paper keeps the one that is easier to understand: here, the earlier.
_PLAINEST_FIRST = ("nf", "la", "ld", "lt", "ns", "ndev", "age", "exp", "nuc", "sexp", "nd", "entropy", "rexp", "fix")


@dataclass(frozen=True)
class LabelledChanges:
    """One project's changes, with their metrics and the four variants' labels."""

    name: str
    metrics: dict[str, Floats]
    """The 14 metrics, raw."""
    labels: dict[str, Mask]
    """By SZZ variant."""


@dataclass(frozen=True)
class Prepared:
    """A project's changes, transformed and filtered for the models."""

    name: str
    kept: list[str]
    dropped: dict[str, str]
    rows: Floats
    """The `kept` metrics, transformed."""
    labels: dict[str, Mask]
    churn: Floats
    oneway_orders: dict[str, Integers]


def prepare(changes: LabelledChanges) -> Prepared:
    """Transform and filter the metrics (Fan et al. 2019, section 3.4), and sort once for OneWay."""
    raw = changes.metrics
    columns = transformed(raw)
    dropped = dropped_metrics(columns, flag="fix")
    kept = [name for name in columns if name not in dropped]
    if not kept:
        raise JitguardError(f"every metric of {changes.name} is constant", "Check that the table holds their values.")
    records = [dict(zip(raw, row, strict=True)) for row in np.column_stack(list(raw.values())).tolist()]
    return Prepared(
        changes.name,
        kept,
        dropped,
        np.column_stack([columns[name] for name in kept]),
        changes.labels,
        raw["la"] + raw["ld"],
        {metric: np.array(oneway(metric, records)) for metric in ONEWAY_METRICS},
    )


def transformed(raw: dict[str, Floats]) -> dict[str, Floats]:
    """la and ld as shares of the files' earlier length, then ln(1 + x) of all but fix.

    Clocks that disagree can make an age negative; it counts as 0.
    """
    length = raw["lt"] * raw["nf"]
    relative = raw | {name: raw[name] / np.where(length > 0, length, 1) for name in ("la", "ld")}
    return {name: raw[name] if name == "fix" else np.log1p(np.maximum(relative[name], 0)) for name in _PLAINEST_FIRST}
