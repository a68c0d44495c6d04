"""`study szz`: what do one SZZ variant's wrong labels cost a model? (Fan et al. 2019)"""

from collections.abc import Sequence
from functools import partial

from jitguard.study.bootstrap import run_round
from jitguard.study.changes import VARIANTS, Changes, Prepared
from jitguard.features.kamei import METRICS
from jitguard.study.resume import Job, fingerprint


def bootstrap_jobs(
    tables: Sequence[Changes], prepared: Sequence[Prepared], bootstraps: int, importance_bootstraps: int, seed: int
) -> list[Job]:
    """Round by round, so that a study stopped early has covered every table equally."""
    keys = [
        fingerprint([*(table.metrics[name] for name in METRICS), *(table.labels[name] for name in VARIANTS)])
        for table in tables
    ]
    return [
        Job(
            f"szz-{key}-{seed}-{number}{'-importance' if number < importance_bootstraps else ''}",
            partial(run_round, table, seed, number, number < importance_bootstraps),
        )
        for number in range(bootstraps)
        for key, table in zip(keys, prepared, strict=True)
    ]
