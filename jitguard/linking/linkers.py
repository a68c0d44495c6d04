"""The linkers by name, alone or combined."""

from collections.abc import Callable, Iterable

from jitguard.linking.corpus import Corpus, Match
from jitguard.linking.explicit import explicit_links, regressors
from jitguard.linking.inferred.linker import ranked_links
from jitguard.linking.kondo import classifiers, heuristics, similarity
from jitguard.linking.links import Link
from jitguard.linking.names import MESSAGES, parse_linker

PAPER_LINKERS: dict[str, Callable[[Corpus], list[Match]]] = {
    "ke": heuristics.keyword_extraction,
    "tf": heuristics.time_filtering,
    "ts": similarity.text_similarity,
    "wa": similarity.word_association,
    "gs": similarity.doc_comments,
    "lo": heuristics.loners,
    "ph": heuristics.phantoms,
    "mt": similarity.modified_text_files,
    "pu": classifiers.pu_learning,
    "rf": classifiers.random_forest,
    "svm": classifiers.support_vector_machine,
}
LINKERS = {"explicit": explicit_links, "ranker": ranked_links, **PAPER_LINKERS}


def run_linker(corpus: Corpus, linker: str) -> list[Link]:
    """The commits that a linker, combination or preset ties to fixed bugs."""
    return bug_links(corpus, find_matches(corpus, parse_linker(linker)))


def find_matches(corpus: Corpus, names: Iterable[str]) -> list[tuple[str, Match]]:
    """Each match with its linker's name. The first linker to place a commit keeps it."""
    found: list[tuple[str, Match]] = []
    for name in names:
        if name != MESSAGES:
            placed = {match.commit for _, match in found}
            found += [(name, match) for match in LINKERS[name](corpus) if match.commit not in placed]
    return found


def bug_links(corpus: Corpus, matches: Iterable[tuple[str, Match]]) -> list[Link]:
    """The links of the matches whose issue is a fixed bug."""
    introducers = regressors(corpus)
    return [
        Link(
            commit=corpus.works[commit].commit.oid,
            issue=corpus.issues[issue].key,
            method=name,
            evidence=evidence,
            introducers=tuple(oid for oid in introducers.get(issue, ()) if oid != corpus.works[commit].commit.oid),
            reported=corpus.issues[issue].created,
        )
        for name, (commit, issue, evidence) in sorted(matches, key=lambda named: named[1].commit)
        if corpus.fixed_bugs[issue]
    ]
