"""The model loader accepts what was saved, and refuses anything else with a clear error."""

import copy
import json
import random
from pathlib import Path

import pytest

from jitguard.features.lines import LINE_FEATURES
from jitguard.features.rows import CHANGE_FEATURES, FILE_FEATURES, Rows
from jitguard.model import storage
from jitguard.model.storage import BadModel, load_model, parse_model, save_model

ODD_VALUES = [None, True, -1, 0, 2, 1e308, -1e308, 10**400, float("nan"), "", "x", "AAAA", "/////w==", [], [[]], {}]


@pytest.fixture
def saved(_trained_once):
    return Path(_trained_once.path, ".git/jitguard/model.json").read_bytes()


def places(value):
    for key in value if isinstance(value, dict) else range(min(2, len(value))):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_saving_what_was_loaded_changes_nothing(saved, tmp_path):
    save_model(parse_model(saved, "model"), tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == saved


def test_a_model_survives_editors_and_checkouts(saved):
    reformatted = json.dumps(json.loads(saved), sort_keys=True)
    for content in (saved.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + saved, reformatted.encode("utf-16")):
        assert parse_model(content, "model") == parse_model(saved, "model")


def test_damage_is_refused_or_harmless(saved):
    chance, model, refused = random.Random(0), parse_model(saved, "model"), 0
    for _ in range(100):
        at = chance.randrange(len(saved))
        damaged = saved[:at] + chance.choice([b"", chance.randbytes(1) + saved[at + 1 :], saved[at + 7 :]])
        try:
            assert parse_model(damaged, "model") == model
        except BadModel:
            refused += 1
    assert refused > 80


def test_a_wrong_model_with_a_right_checksum_is_refused_or_gives_probabilities(saved):
    chance, original, loaded = random.Random(0), json.loads(saved), 0
    rows = Rows([3.0] * len(CHANGE_FEATURES), {0: [3.0] * len(FILE_FEATURES)})
    for _ in range(250):
        document = copy.deepcopy(original)
        holder, key = chance.choice(list(places(document["model"])))
        value = holder[key]
        if isinstance(value, str) and len(value) > 100 and chance.random() < 0.7:
            at = chance.randrange(len(value) - 8)
            holder[key] = value[:at] + chance.choice("A/f9") * 2 + value[at + 2 :]
        else:
            holder[key] = chance.choice(ODD_VALUES)
        try:
            document["checksum"] = storage._checksum(document["model"])
            model = parse_model(json.dumps(document).encode(), "model")
        except BadModel, OverflowError:
            continue
        loaded += 1
        risk, files = model.score(rows)
        assert all(0 <= p <= 1 for p in (risk, files[0], model.lines.predict([3.0] * len(LINE_FEATURES))))
        assert 0 <= model.commit_scale.percentile(risk) <= 100
    assert 0 < loaded < 200


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"\x80\x04K\x01.", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"[]", "not a jitguard model"),
        (b'{"format": "jitguard-model", "version": 999}', "newer jitguard"),
    ],
    ids=["empty", "pickle", "nested", "other", "newer"],
)
def test_other_files_are_named_for_what_they_are(content, cause):
    with pytest.raises(BadModel, match=cause):
        parse_model(content, "model")


def test_a_huge_file_is_refused(tmp_path):
    with open(tmp_path / "huge.json", "wb") as stream:
        stream.truncate(storage.MAX_MODEL_BYTES + 1)
    with pytest.raises(BadModel, match="too large"):
        load_model(tmp_path / "huge.json")
