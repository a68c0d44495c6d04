"""Model files: versioned JSON, checked on loading. Nothing in one is ever run."""

import json
import os
from math import isfinite
from typing import Any
from zlib import crc32

from jitguard.errors import JitguardError
from jitguard.features.kamei import METRICS
from jitguard.features.lines import LINE_FEATURES
from jitguard.features.rows import CHANGE_DIFF_FEATURES, CHANGE_LAYOUT, FILE_DIFF_FEATURES, FILE_FEATURES
from jitguard.files import replace_file, shipped
from jitguard.forest import UnknownFeatures, dump_forest, load_forest
from jitguard.model.risk import Curve, Model, Provenance, Scale, Scorer

FORMAT = "jitguard-model"
FORMAT_VERSION = 1
MAX_MODEL_BYTES = 50_000_000


class BadModel(JitguardError):
    """A model file cannot be used."""


def load_starter() -> Model:
    return load_model(shipped("models", "starter.json"))


def load_model(path: str | os.PathLike[str]) -> Model:
    try:
        with open(path, "rb") as stream:
            return parse_model(stream.read(MAX_MODEL_BYTES + 1), os.fspath(path))
    except OSError as error:
        raise BadModel(f"cannot read the model {os.fspath(path)}: {error.strerror}", "Check its path.") from None


def parse_model(content: bytes, name: str) -> Model:
    retrain = "Run `jitguard train` to make a new one."
    if len(content) > MAX_MODEL_BYTES:
        raise BadModel(f"{name} is over {MAX_MODEL_BYTES // 10**6} MB, too large to be a model", retrain)
    try:
        document = json.loads(content)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise BadModel(f"{name} is not a jitguard model", "Name a file that `jitguard export` wrote.")
        if document["version"] > FORMAT_VERSION:
            raise BadModel(f"{name} was made by a newer jitguard", "Upgrade jitguard, or train again.")
        if document["checksum"] != _checksum(document["model"]):
            raise ValueError("its checksum is wrong")
        return _from_document(document["model"])
    except UnknownFeatures as error:
        raise BadModel(f"{name} was made for other features ({error})", retrain) from None
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        detail = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise BadModel(f"{name} is damaged: {detail}", retrain) from None


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    body = {
        "kind": model.kind,
        "provenance": model.provenance._asdict(),
        "oneway": model.oneway,
        "commit_scale": model.commit_scale._asdict(),
        "range_scale": model.range_scale._asdict(),
        "changes": _dump_scorer(model.changes),
        "files": _dump_scorer(model.files),
        "lines": dump_forest(model.lines),
    }
    document = {"format": FORMAT, "version": FORMAT_VERSION, "checksum": _checksum(body), "model": body}
    replace_file(path, json.dumps(document, indent=1).encode() + b"\n")


def _checksum(value: Any, running: int = 0) -> int:
    """Over the values, so that other line endings or a JSON formatter leave it alone."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list | tuple):
        for item in value:
            running = _checksum(item, running)
        return running
    return crc32(str(float(value) if isinstance(value, int) else value).encode(), running)


def _dump_scorer(scorer: Scorer) -> dict[str, Any]:
    return {
        "trust": scorer.trust,
        "curve": scorer.curve._asdict(),
        "base_rate": scorer.base_rate,
        "starter": dump_forest(scorer.starter),
        "local": scorer.local and dump_forest(scorer.local),
    }


def _from_document(body: dict[str, Any]) -> Model:
    if body["kind"] not in ("starter", "trained") or body["oneway"] not in METRICS:
        raise ValueError("it names an unknown kind or metric")
    provenance = {name: type(blank)(body["provenance"][name]) for name, blank in Provenance()._asdict().items()}
    return Model(
        body["kind"],
        _load_scorer(body["changes"], CHANGE_DIFF_FEATURES, CHANGE_LAYOUT),
        _load_scorer(body["files"], FILE_DIFF_FEATURES, FILE_FEATURES),
        load_forest(body["lines"], LINE_FEATURES),
        _load_scale(body["commit_scale"]),
        _load_scale(body["range_scale"]),
        body["oneway"],
        Provenance(**provenance),
    )


def _load_scorer(document: dict[str, Any], diff_layout: tuple[str, ...], layout: tuple[str, ...]) -> Scorer:
    scorer = Scorer(
        load_forest(document["starter"], diff_layout),
        load_forest(document["local"], layout) if document["local"] else None,
        float(document["trust"]),
        Curve(float(document["curve"]["slope"]), float(document["curve"]["intercept"])),
        float(document["base_rate"]),
    )
    if not (0 <= scorer.trust <= bool(scorer.local) and 0 < scorer.base_rate < 1 and isfinite(sum(scorer.curve))):
        raise ValueError("a weight is out of range")
    return scorer


def _load_scale(document: dict[str, Any]) -> Scale:
    risks = list(map(float, document["risks"]))
    if not risks or risks != sorted(risks) or not isfinite(sum(risks)):
        raise ValueError("a scale is out of order")
    return Scale(str(document["kind"]), risks)
