"""The default linker's guess for commits that name no issue.

A model learns from the project's own explicit links which candidate, if any, a commit worked on. The fewer
such links there are, the more a rule of thumb decides.
"""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from jitguard.linking.corpus import Corpus, Match
from jitguard.linking.explicit import explicit_links
from jitguard.linking.inferred.candidates import CandidatePairs, find_candidates
from jitguard.linking.inferred.features import PairFeatures, lead, of_choices
from jitguard.linking.words import Indices, Values

_LIKELY = 0.4
_PLAUSIBLE = 0.5
_FEWEST_LINKS = 20
_EVEN_TRUST = 50
"""With this many explicit links, the model and the rule of thumb count the same."""
_MOST_COMMITS = 4000
_ORPHAN_SHARE = 0.25


def ranked_links(corpus: Corpus) -> list[Match]:
    """Each unplaced commit with its likeliest issue, bug or not, if its candidates together are likely enough."""
    pairs = find_candidates(corpus)
    explicit = explicit_links(corpus)
    placed = np.array([_is_placed(corpus, commit) for commit in range(len(corpus.works))], np.bool_)
    placed[[match.commit for match in explicit]] = True
    if pairs is None or placed[pairs.commits].all():
        return []
    features = PairFeatures(corpus, explicit, placed)
    # A pair loses when its issue has a better commit.
    scores = pairs.score + 0.5 * np.minimum(0, lead(pairs.score, pairs.issues, features.rivals(pairs)))
    linked = features.is_explicit(pairs)
    can_learn = _FEWEST_LINKS <= linked.sum() <= placed[pairs.commits].sum() - _FEWEST_LINKS
    if not can_learn:
        # Most issues need one commit, and nothing else here knows that these have theirs.
        scores -= 3 * np.isin(pairs.issues, [match.issue for match in explicit])
    chances = np.exp(scores) / (1 + np.bincount(pairs.commits, np.exp(scores))[pairs.commits])
    if can_learn:
        trust = linked.sum() / (linked.sum() + _EVEN_TRUST)
        chances = trust * _learned(pairs, features, linked, placed) + (1 - trust) * chances
    totals = np.bincount(pairs.commits, chances)[pairs.commits]
    likely = np.flatnonzero((totals > _LIKELY) & ~placed[pairs.commits])
    ascending = likely[np.argsort(chances[likely], kind="stable")]
    guesses = np.array(sorted(dict(zip(pairs.commits[ascending], ascending, strict=True)).values()), np.intp)
    if can_learn and len(guesses):
        guesses = guesses[_plausibility(pairs, scores, np.flatnonzero(linked), guesses) > _PLAUSIBLE]
    return [
        Match(int(pairs.commits[row]), int(pairs.issues[row]), _evidence(corpus, pairs, row, chances[row]))
        for row in guesses
    ]


def _is_placed(corpus: Corpus, commit: int) -> bool:
    """An unknown `#12` may be a pull request, but an unknown `AMQ-12` is an issue that the export left out."""
    return bool(corpus.named(commit)) or any("#" not in key and "!" not in key for key in corpus.keys[commit])


def _learned(pairs: CandidatePairs, features: PairFeatures, linked: Values, placed: Values) -> Values:
    own = features.of_pairs(pairs)
    chance = np.random.default_rng(0)
    taught = (placed & (chance.random(len(placed)) < _MOST_COMMITS / placed.sum()))[pairs.commits]
    # Shown again without its issue, a commit teaches what having none looks like.
    orphans = np.isin(pairs.commits, pairs.commits[linked & taught]) & ~linked
    orphans &= (chance.random(len(placed)) < _ORPHAN_SHARE)[pairs.commits]

    def rows(chosen: Values) -> Values:
        return np.hstack([own[chosen], of_choices(pairs.select(chosen))])

    model = HistGradientBoostingClassifier(
        max_iter=120,
        learning_rate=0.07,
        max_leaf_nodes=15,
        max_features=0.3,
        l2_regularization=1,
        early_stopping=False,
        random_state=0,
    )
    asked = ~placed[pairs.commits]
    chances = np.zeros(len(asked))
    # On so few rows, threads only wait for each other, and on a busy machine they wait long.
    with threadpool_limits(1):
        model.fit(np.vstack([rows(taught), rows(orphans)]), np.concatenate([linked[taught], linked[orphans]]))
        chances[asked] = model.predict_proba(rows(asked))[:, 1]
    return chances


def _plausibility(pairs: CandidatePairs, scores: Values, known: Indices, guesses: Indices) -> Values:
    """The share of guesses like each one that real links would account for.

    The model saw only commits that had an issue, but most that name none have none. The clearest pairs show
    how many real links go unnamed for each that is named. Where guesses outnumber known links by more than
    that, the excess are chores that merely lie close to an issue (Elkan and Noto's argument).
    """
    rows = np.concatenate([known, guesses])
    is_guess = np.arange(len(rows)) >= len(known)
    capped = np.minimum(scores[rows], np.median(scores[known]))
    words = np.minimum(np.maximum(pairs.summary, pairs.discussion)[rows], 0.3) * 10
    evidence = np.column_stack([capped, words])
    odds = np.exp(LogisticRegression().fit(evidence, is_guess).decision_function(evidence))
    shares: Values = np.quantile(odds[~is_guess], 0.25) / odds[is_guess]
    return shares


def _evidence(corpus: Corpus, pairs: CandidatePairs, row: int, chance: float) -> str:
    minutes = round((corpus.resolved[pairs.issues[row]] - corpus.times[pairs.commits[row]]) / 60)
    size = abs(minutes)
    span = f"{size} min" if size < 120 else f"{size // 60} h" if size < 2880 else f"{size // 1440} days"
    reasons = {
        f"score {chance:.2f}": True,
        f"resolved {span} {'earlier' if minutes < 0 else 'later'}": True,
        f"text similarity {max(pairs.summary[row], pairs.discussion[row]):.2f}": True,
        f"file names {max(pairs.files[row], pairs.files_in_summary[row]):.2f}": True,
        "a file bears its number": pairs.numbered_file[row],
        "cited in its comments": pairs.cited[row],
    }
    return ", ".join(reason for reason, applies in reasons.items() if applies)
