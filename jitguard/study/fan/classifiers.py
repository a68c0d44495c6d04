"""Fan et al.'s three classifiers, set as their R packages set them. Each gives a function from rows to risks."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeRegressor

from jitguard.training.table import Floats, Mask

TREES = 100

Predictor = Callable[[Floats], Floats]


def random_forest(rows: Floats, buggy: Mask, random: np.random.Generator) -> Predictor:
    """The paper's forest.

    As R's randomForest: full-grown trees, the square root of the metrics at each split, one vote a tree.
    Two shortcuts give the same trees sooner than RandomForestClassifier does. A bootstrap sample repeats rows,
    so each tree grows on the distinct ones, weighted by their draws; and on 0 and 1 squared error picks the
    splits that Gini impurity would.
    """
    distinct, copies = np.unique(np.column_stack([rows, buggy]).astype(np.float32), axis=0, return_counts=True)
    values, labels = np.asfortranarray(distinct[:, :-1]), distinct[:, -1].astype(float)
    seeds = np.random.RandomState(random.integers(2**32))
    trees = []
    with config_context(skip_parameter_validation=True):
        for _ in range(TREES):
            draws = random.multinomial(len(rows), copies / len(rows)).astype(float)
            grown = DecisionTreeRegressor(max_features="sqrt", random_state=seeds)
            tree = grown.fit(values, labels, sample_weight=draws, check_input=False).tree_
            trees.append((tree, tree.value[:, 0, 0] > 0.5))

    def predict(unseen: Floats) -> Floats:
        values, votes = np.ascontiguousarray(unseen, np.float32), np.zeros(len(unseen))
        for tree, votes_buggy in trees:
            votes += votes_buggy[tree.apply(values)]
        return votes / TREES

    return predict


def logistic_regression(rows: Floats, buggy: Mask, random: np.random.Generator) -> Predictor:
    """The paper's regression. As R's glm. The penalty is too slight to show, and only keeps separable data solvable."""
    # On separable rows the solver warns, and finishes by another method.
    with warnings.catch_warnings(action="ignore"):
        model = LogisticRegression(alpha=1e-6, solver="newton-cholesky").fit(rows, buggy)
    return lambda unseen: model.predict_proba(unseen)[:, 1]


def naive_bayes(rows: Floats, buggy: Mask, random: np.random.Generator) -> Predictor:
    model = GaussianNB().fit(rows, buggy)
    return lambda unseen: model.predict_proba(unseen)[:, 1]


CLASSIFIERS = {"rf": random_forest, "lr": logistic_regression, "nb": naive_bayes}
