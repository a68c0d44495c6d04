"""The local forest as a scikit-learn estimator, for notebooks."""

import io
import os

import joblib
import numpy as np
from sklearn.ensemble import RandomForestClassifier

from jitguard.errors import JitguardError
from jitguard.features.kamei import METRICS
from jitguard.files import replace_file
from jitguard.history.mined import Mined
from jitguard.linking.links import Link
from jitguard.training.examples import labelled_table
from jitguard.training.fitting import local_estimator
from jitguard.training.table import MIN_BUGGY, MIN_CLEAN, can_learn_from


def input_column(feature: str) -> str:
    """The name of a model's input in `api.features`. Its `la` counts fewer files than the metric of that name."""
    return f"model_{feature}" if feature in METRICS else feature


def fitted_estimator(mined: Mined, links: list[Link], variant: str | None) -> RandomForestClassifier:
    settings = mined.project.settings.train
    ripe = labelled_table(mined, links, variant or settings.szz)[1].ripe(settings.ripening_days)
    if not can_learn_from(ripe):
        raise JitguardError(
            f"{ripe.buggy.sum()} of {len(ripe)} commits are buggy; a forest needs {MIN_BUGGY}, and {MIN_CLEAN} clean",
            "Check with `jitguard links` that the fixes are found.",
        )
    forest, names = local_estimator(ripe)
    forest.feature_names_in_ = np.array(list(map(input_column, names)), object)
    return forest


def export_estimator(forest: RandomForestClassifier, file: str | os.PathLike[str]) -> None:
    """Write a file for `joblib.load`, which needs scikit-learn but not jitguard. jitguard itself never reads it."""
    stream = io.BytesIO()
    joblib.dump(forest, stream, compress=3)
    replace_file(os.path.expanduser(file), stream.getvalue())
