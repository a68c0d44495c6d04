"""Review orders, mostly those of Fan et al. 2019, section 3.6.2. Each returns indices; ties keep their order."""

from collections.abc import Mapping, Sequence

ONEWAY_METRICS = ("ns", "nd", "nf", "entropy", "lt", "fix", "ndev", "age", "nuc", "exp", "rexp", "sexp")


def cbs(risks: Sequence[float], churn: Sequence[float], threshold: float) -> list[int]:
    """Classify before sorting: items above `threshold` first, each group by ascending churn.

    >>> cbs([0.1, 0.6, 0.5], [1, 90, 30], 0.2)
    [2, 1, 0]
    """
    return sorted(range(len(risks)), key=lambda i: (risks[i] <= threshold, churn[i], -risks[i]))


def cbs_plus(risks: Sequence[float], churn: Sequence[float], threshold: float) -> list[int]:
    """As `cbs`, but each group by descending risk per line (Huang et al. 2019)."""
    return sorted(range(len(risks)), key=lambda i: (risks[i] <= threshold, -risks[i] / max(1, churn[i])))


def riskiest_first(risks: Sequence[float], churn: Sequence[float]) -> list[int]:
    """By descending risk, whatever the effort. Of equal risks, the larger change comes first."""
    return sorted(range(len(risks)), key=lambda i: (-risks[i], -churn[i]))


def oneway(metric: str, metrics: Sequence[Mapping[str, float | None]]) -> list[int]:
    """Ascending by one metric, which training chooses. lt and nuc are multiplied back by nf."""

    def value(index: int) -> float:
        row = metrics[index]
        return (row[metric] or 0) * ((row["nf"] or 0) if metric in ("lt", "nuc") else 1)

    return sorted(range(len(metrics)), key=value)


def by_risk(order: str, risks: Sequence[float], churn: Sequence[float], threshold: float) -> list[int]:
    """The order of that name. `cbs` stands in for `oneway`, which needs metrics."""
    if order == "risk":
        return riskiest_first(risks, churn)
    return (cbs_plus if order == "cbs+" else cbs)(risks, churn, threshold)
