"""Kondo et al.'s linkers that compare texts (appendix A.3, A.4, A.5 and A.8)."""

import re
from collections.abc import Callable
from itertools import islice

import numpy as np
from scipy import sparse

from jitguard.linking.corpus import Block, Corpus, Match
from jitguard.linking.kondo.heuristics import keyword_extraction
from jitguard.linking.words import Matrix, Values, all_products, tf_idf
from jitguard.syntax.languages import language_of

_SIMILAR = 0.3
_SIMILAR_TEXT_FILES = 0.2
_ASSOCIATED = 0.5
_MAX_FILES_READ = 20
_DOC_COMMENT = re.compile(rb'/\*\*.*?\*/|""".*?"""|///[^\n]*', re.DOTALL)


def cosines(corpus: Corpus, commit_counts: Matrix) -> Callable[[Block], Values]:
    """Scores some text of each commit against each issue's description and comments."""
    commits, issues = tf_idf(commit_counts, corpus.texts.discussions)
    return lambda block: all_products(commits[block.commits], issues[block.issues])


def text_similarity(corpus: Corpus) -> list[Match]:
    return corpus.best_matches(cosines(corpus, corpus.texts.messages), _SIMILAR, "message similarity {:.2f}")


def doc_comments(corpus: Corpus) -> list[Match]:
    counts = _file_words(
        corpus, lambda path: bool(language_of(path)), lambda code: b" ".join(_DOC_COMMENT.findall(code))
    )
    return corpus.best_matches(cosines(corpus, counts), _SIMILAR, "doc comment similarity {:.2f}")


def modified_text_files(corpus: Corpus) -> list[Match]:
    counts = _file_words(corpus, lambda path: path.lower().endswith((".txt", ".md")), lambda text: text)
    return corpus.best_matches(cosines(corpus, counts), _SIMILAR_TEXT_FILES, "text file similarity {:.2f}")


def word_association(corpus: Corpus) -> list[Match]:
    """Links a commit if most of its words are associated with a word of the issue.

    Two words are associated if they meet in most of the explicit links that hold either (Dice's coefficient).
    """
    explicit = keyword_extraction(corpus)
    messages, discussions = (matrix.sign() for matrix in tf_idf(corpus.texts.messages, corpus.texts.discussions))
    said, reported = messages[[m.commit for m in explicit]], discussions[[m.issue for m in explicit]]
    together = (reported.T @ said).tocoo()
    either = reported.sum(axis=0).A1[together.row] + said.sum(axis=0).A1[together.col]
    strong = 2 * together.data > _ASSOCIATED * either
    associated = sparse.csr_matrix(
        (together.data[strong], (together.row[strong], together.col[strong])), together.shape
    )
    lengths = np.maximum(1, np.diff(messages.indptr))

    def share(block: Block) -> Values:
        expected = (discussions[block.issues] @ associated).sign()
        shares: Values = all_products(messages[block.commits], expected) / lengths[block.commits, None]
        return shares

    return corpus.best_matches(share, _ASSOCIATED, "{:.0%} of the message's words are associated with it")


def _file_words(corpus: Corpus, is_wanted: Callable[[str], bool], extract: Callable[[bytes], bytes]) -> Matrix:
    def text(blob: str) -> str:
        return extract(corpus.read_blob(blob) or b"").decode(errors="replace")

    blobs = ((blob for path, blob in work.files.items() if blob and is_wanted(path)) for work in corpus.works)
    return corpus.texts.vocabulary.count(" ".join(map(text, islice(row, _MAX_FILES_READ))) for row in blobs)
