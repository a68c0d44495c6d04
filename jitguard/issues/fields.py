"""The values of one record, by what they mean and not by what its tracker calls them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from jitguard.issues.vocabulary import HEADINGS
from jitguard.spreadsheet import column_name

_column_name = lru_cache(maxsize=4096)(column_name)


class Fields:
    """A record's values. A field is one of the vocabulary's headings, or else the tracker's own name."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        nested = record.get("fields")
        flat = {**record, **nested} if isinstance(nested, dict) else record
        self._values = {_column_name(name): value for name, value in flat.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def get(self, field: str) -> Any:
        for name in HEADINGS.get(field, (field,)):
            if name in self._values and self._values[name] not in (None, ""):
                return self._values[name]
        return None

    def text(self, field: str) -> str:
        return text_of(self.get(field))

    def texts(self, field: str) -> tuple[str, ...]:
        """The items of a list, or of a text with commas."""
        value = self.get(field)
        if isinstance(value, dict):
            value = value.get("comments") or value.get("nodes")
        # GitHub's `comments` is a count.
        if isinstance(value, str) and not (field == "comments" and value.isdigit()):
            value = value.split(",")
        return tuple(filter(None, map(text_of, value if isinstance(value, list) else ())))


def text_of(value: Any) -> str:
    """The text of a value, of a named thing such as a label, of a comment, or of an Atlassian document."""
    if isinstance(value, dict):
        words = text_of(next((value[name] for name in ("name", "body", "text", "content") if name in value), None))
        return " ".join([words, *(address for address in _addresses(value) if address not in words)]).strip()
    if isinstance(value, list):
        return " ".join(map(text_of, value))
    return "" if value is None else str(value).strip()


def _addresses(node: dict[str, Any]) -> list[str]:
    """An Atlassian document keeps the address of a link or card, which may name the fix, outside its text."""
    marks = node.get("marks")
    holders = [node, *marks] if isinstance(marks, list) else [node]
    attributes = [holder.get("attrs") for holder in holders if isinstance(holder, dict)]
    return [str(a[name]) for a in attributes if isinstance(a, dict) for name in ("href", "url") if a.get(name)]
