"""What trackers call an issue's fields and values, in all the languages of `vocabulary.toml` at once."""

import re
import tomllib
from importlib.resources import files
from unicodedata import normalize

from jitguard.spreadsheet import column_name

_LANGUAGES = tomllib.loads(files("jitguard.issues").joinpath("vocabulary.toml").read_text("utf-8"))


def plain(name: str) -> str:
    """A type, label or resolution, without letter case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", normalize("NFKC", name).casefold())) or name.strip()


def _words(table: str, entry: str) -> list[str]:
    return [word for language in _LANGUAGES.values() for word in language[table].get(entry, ())]


def _values(entry: str) -> frozenset[str]:
    return frozenset(map(plain, _words("values", entry)))


HEADINGS = {field: list(map(column_name, _words("headings", field))) for field in _LANGUAGES["en"]["headings"]}
"""The names of each field, the most telling first."""
# Beside a key, these are a database's own numbers.
HEADINGS["key"] += ["issue_id", "id"]

BUG_TYPES = _values("bug")
VAGUE_TYPES = _values("vague")
FIXED_RESOLUTIONS = _values("fixed")
UNFIXED_RESOLUTIONS = _values("unfixed")
OPEN_STATUSES = _values("open")
CLOSED_STATUSES = _values("closed")
