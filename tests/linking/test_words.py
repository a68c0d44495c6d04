import pytest

from jitguard.linking.words import Vocabulary, all_products, incidence, tf_idf


def cosine(one, other):
    vocabulary = Vocabulary()
    return all_products(*tf_idf(vocabulary.count([one]), vocabulary.count([other]))).item()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("closing the connections", "Connection closed"),
        ("readLock", "read_lock readlock"),
        ("NPE in config", "nullpointerexception: configuration"),
        ("leak 4be1a07 1234", "leaks"),
    ],
)
def test_other_forms_of_the_same_words_are_the_same_text(one, other):
    assert cosine(one, other) == pytest.approx(1)


@pytest.mark.parametrize(("one", "other"), [("the lock", "the socket"), ("", "lock"), ("", ""), ("of the", "of the")])
def test_texts_without_a_telling_word_in_common_are_unlike(one, other):
    assert cosine(one, other) == 0


def test_a_phrase_is_found_within_text_that_has_no_spaces():
    assert cosine("内存泄漏", "修复内存泄漏问题") > 0.4


def test_no_texts_give_no_rows():
    assert [matrix.shape[0] for matrix in tf_idf(Vocabulary().count([]), Vocabulary().count(["lock"]))] == [0, 1]


def test_tables_of_names_share_their_columns():
    left, right = incidence([["a", "b", "a"], []], [["b"], ["a", "b"], ["c"]])
    assert all_products(left, right).tolist() == [[1, 2, 0], [0, 0, 0]]
