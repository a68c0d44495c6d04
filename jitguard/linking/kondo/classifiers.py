"""Kondo et al.'s linkers that learn from the explicit links (appendix A.9 and A.10)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from jitguard.linking.corpus import Block, Corpus, Match
from jitguard.linking.kondo.heuristics import keyword_extraction
from jitguard.linking.kondo.similarity import cosines
from jitguard.linking.words import Values
from jitguard.syntax.languages import language_of

_UNLINKED_PAIRS = 20_000
"""About this many stand for all of them in training."""

_Fit = Callable[[Values, Values, Values], Callable[[Values], Values]]
"""From rows, labels and weights to a function that scores rows."""


def pu_learning(corpus: Corpus) -> list[Match]:
    def learn(rows: Values, linked: Values, weights: Values) -> Callable[[Values], Values]:
        model = _standardised(LogisticRegression(max_iter=500), rows, linked, weights)
        # Elkan and Noto: divide by the chance that a true link is an explicit one.
        explicit_share = model.predict_proba(rows[linked])[:, 1].mean()
        return lambda new: np.minimum(1, model.predict_proba(new)[:, 1] / explicit_share)

    return _classify(corpus, learn, 0.5, "PU score {:.2f}")


def random_forest(corpus: Corpus) -> list[Match]:
    def learn(rows: Values, linked: Values, weights: Values) -> Callable[[Values], Values]:
        # Smaller leaves would learn by heart that the missing links are unlabelled.
        model = _standardised(RandomForestClassifier(50, min_samples_leaf=5, random_state=0), rows, linked, weights)
        return lambda new: model.predict_proba(new)[:, 1]

    return _classify(corpus, learn, 0.5, "forest score {:.2f}")


def support_vector_machine(corpus: Corpus) -> list[Match]:
    def learn(rows: Values, linked: Values, weights: Values) -> Callable[[Values], Values]:
        model = _standardised(LinearSVC(dual=False), rows, linked, weights)
        return lambda new: model.decision_function(new)

    return _classify(corpus, learn, 0, "SVM margin {:.2f}")


def _standardised(classifier: Any, rows: Values, linked: Values, weights: Values) -> Any:
    return Pipeline([("z", StandardScaler()), ("model", classifier)]).fit(rows, linked, model__sample_weight=weights)


def _classify(corpus: Corpus, learn: _Fit, threshold: float, evidence: str) -> list[Match]:
    features = _feature_maker(corpus)
    explicit = [match.commit * len(corpus.issues) + match.issue for match in keyword_extraction(corpus)]
    pairs = sum(int(block.allowed.sum()) for block in corpus.blocks(corpus.fixed_bugs))
    if not 0 < len(explicit) < pairs:
        return []
    share, chance = min(1, _UNLINKED_PAIRS / pairs), np.random.default_rng(0)
    rows, labels = [], []
    for block in corpus.blocks(corpus.fixed_bugs):
        is_linked = np.isin((block.commits[:, None] * len(corpus.issues) + block.issues)[block.allowed], explicit)
        chosen = is_linked | (chance.random(len(is_linked)) < share)
        rows.append(features(block)[chosen])
        labels.append(is_linked[chosen])
    linked = np.concatenate(labels)
    predict = learn(np.concatenate(rows), linked, np.where(linked, 1, 1 / share))

    def score(block: Block) -> Values:
        scores = np.zeros(block.allowed.shape)
        if block.allowed.any():
            scores[block.allowed] = predict(features(block))
        return scores

    return corpus.best_matches(score, threshold, evidence)


def _feature_maker(corpus: Corpus) -> Callable[[Block], Values]:
    """The paper's five features, for the allowed pairs of a block."""
    similarity = cosines(corpus, corpus.texts.messages)
    sources = np.array([sum(language_of(path) is not None for path in work.files) for work in corpus.works])
    shares = sources / np.maximum(1, [len(work.files) for work in corpus.works])

    def features(block: Block) -> Values:
        rows, columns = np.nonzero(block.allowed)
        commits = block.commits[rows]
        gaps = corpus.resolved[block.issues[columns]] - corpus.times[commits]
        return np.column_stack(
            [shares[commits], sources[commits], abs(gaps), gaps > 0, similarity(block)[rows, columns]]
        )

    return features
