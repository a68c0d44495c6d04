"""Settings from `jitguard.toml` or `[tool.jitguard]`: their shape, defaults and validation."""

import re
from collections.abc import Callable, Mapping
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin
lazy import tomllib
lazy from difflib import SequenceMatcher

from jitguard.errors import JitguardError

FORMAT_VERSION = 1

VariantName = Literal["b", "ag", "ma", "ra", "ranked"]
PAPER_VARIANTS: tuple[str, ...] = get_args(VariantName)[:-1]
"""Those of Fan et al., each of which steps over more than the one before."""
Order = Literal["cbs", "cbs+", "oneway", "risk"]
RuleName = Literal[
    "undone-fix",
    "repeated-bug",
    "stale-reference",
    "missed-twin",
    "removed-guard",
    "untested",
    "weakened-test",
    "sensitive-change",
    "usual-partner",
]
Learner = Literal["jitguard", "paper"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Percentile = Annotated[float, (0, 100)]
Pattern = Annotated[str, re.compile]


def _commit_and_name(entry: str) -> None:
    if not re.fullmatch(r"\s*[0-9a-fA-F]{7,64}(\s+\S.*)?\s*", entry):
        raise ValueError("it must start with a commit id of at least 7 digits")


PinOrVeto = Annotated[str, _commit_and_name]


def _known_version(version: int) -> None:
    if not 1 <= version <= FORMAT_VERSION:
        raise ValueError(f"this jitguard reads version {FORMAT_VERSION}, and a later one needs an upgrade")


def _text_encoding(name: str) -> None:
    try:
        "text".encode(name)
    except LookupError:
        raise ValueError('it must be an encoding such as "utf-8", "utf-16" or "cp1252"') from None


def _old_and_new(entry: str) -> None:
    if not re.fullmatch(r"\s*[\w./-]+\s*->\s*[\w./-]+\s*", entry):
        raise ValueError('it must be an old name and a new one, as in "TILL -> SHOP"')


class PathSettings(NamedTuple):
    """Patterns as in `.gitignore`, which overrule the built-in file kinds."""

    source: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    critical: tuple[str, ...] = ()
    """Paths whose every change is a finding. They keep their kind."""


class FindingSettings(NamedTuple):
    off: tuple[RuleName, ...] = ()


class FixSettings(NamedTuple):
    keywords: tuple[str, ...] | None = None
    patterns: tuple[Pattern, ...] = ()
    ignore: tuple[Pattern, ...] = ()
    bots: tuple[Pattern, ...] = ()


class IssueSettings(NamedTuple):
    """Where issues come from, and which are bugs. A list left unset keeps the usual words."""

    files: tuple[str, ...] = ()
    tracker: str | None = None
    bug_types: tuple[str, ...] | None = None
    bug_labels: tuple[str, ...] | None = None
    feature_labels: tuple[str, ...] | None = None
    fixed_resolutions: tuple[str, ...] | None = None
    timezone: str = "UTC"
    date_order: DateOrder | None = None
    encoding: Annotated[str, _text_encoding] = "utf-8"
    renamed: tuple[Annotated[str, _old_and_new], ...] = ()


class LinkSettings(NamedTuple):
    """Which linker runs, and the user's corrections.

    A pin or veto is a fix's id, perhaps followed by an issue's key.
    """

    linker: str = "default"
    pin: tuple[PinOrVeto, ...] = ()
    veto: tuple[PinOrVeto, ...] = ()


class LabelSettings(NamedTuple):
    """The user's corrections to SZZ. A pin or veto is an introducer's id, perhaps followed by its fix's."""

    pin: tuple[PinOrVeto, ...] = ()
    veto: tuple[PinOrVeto, ...] = ()


class TrainSettings(NamedTuple):
    szz: VariantName = "ra"
    learner: Learner = "jitguard"
    ripening_days: Annotated[int, (0, 3650)] = 90


class HookSettings(NamedTuple):
    block_above: Percentile | None = None
    block_on: tuple[RuleName, ...] = ()
    catch_up_seconds: Annotated[float, (0, 600)] = 0.3


class GateSettings(NamedTuple):
    fail_above: Percentile = 95
    fail_on: tuple[RuleName, ...] = ()
    advisory: bool = False
    accept_label: str = "accept-risk"
    comment: bool = False


class Settings(NamedTuple):
    version: Annotated[int, _known_version] = FORMAT_VERSION
    model: str | None = None
    order: Order = "cbs"
    paths: PathSettings = PathSettings()
    findings: FindingSettings = FindingSettings()
    fixes: FixSettings = FixSettings()
    issues: IssueSettings = IssueSettings()
    links: LinkSettings = LinkSettings()
    labels: LabelSettings = LabelSettings()
    train: TrainSettings = TrainSettings()
    hook: HookSettings = HookSettings()
    gate: GateSettings = GateSettings()


def load_settings(read: Callable[[str], bytes | None]) -> Settings:
    """Read the settings through `read`, which gives a top-level file's content or None."""
    name, content = "jitguard.toml", read("jitguard.toml")
    if content is None:
        name, content = "pyproject.toml", read("pyproject.toml")
        # Most projects have no such table, and the hook should not parse their file to learn that.
        if content is None or not re.search(rb"(?im)^[^#\n=]*jitguard", content):
            return Settings()

    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise JitguardError(f"{name} is not valid UTF-8 TOML: {error}", "Correct the file.") from error
    tool = document.get("tool")
    if name == "pyproject.toml" or list(document) == ["tool"]:
        tables = tool.items() if isinstance(tool, dict) else ()
        document = next((table for key, table in tables if key.lower() == "jitguard"), {})
    try:
        settings: Settings = _convert(Settings, document, "")
    except ValueError as error:
        raise JitguardError(f"{name}: {error}", "Correct the setting; docs/settings.md lists them.") from None
    return settings


def _convert(shape: Any, value: object, key: str) -> Any:
    origin, arguments = get_origin(shape), get_args(shape)
    if type(None) in arguments or origin is UnionType:
        return _convert(arguments[0], value, key)
    if origin is Annotated:
        return _constrain(_convert(arguments[0], value, key), arguments[1], key)
    if origin is Literal:
        if isinstance(value, str) and (word := value.strip().lower().replace("_", "-")) in arguments:
            return word
        raise ValueError(f"{key} must be one of {', '.join(arguments)}, not {value!r}")
    if origin is tuple:
        return tuple(_convert(arguments[0], item, key) for item in (value if type(value) is list else [value]))
    if hasattr(shape, "_fields"):
        if not isinstance(value, Mapping):
            raise ValueError(f"{key or 'jitguard'} must be a table, not {value!r}")
        return _convert_table(shape, value, f"{key}." if key else "")
    if type(value) is shape or (shape is float and type(value) is int):
        return value
    wanted = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}[shape]
    raise ValueError(f"{key} must be {wanted}, not {value!r}")


def _convert_table(shape: Any, table: Mapping[str, object], prefix: str) -> Any:
    values = {}
    for typed, value in table.items():
        field = typed.lower().replace("-", "_")
        if field not in shape._fields:
            raise ValueError(f"unknown key {prefix}{typed}; the nearest is {_nearest_key(prefix + field)}")
        if field in values:
            raise ValueError(f"{prefix}{field} is set twice")
        values[field] = _convert(shape.__annotations__[field], value, prefix + field)
    return shape(**values)


def _constrain(value: Any, constraint: Any, key: str) -> Any:
    """A constraint is a (lowest, highest) pair, or a function that raises on a bad value."""
    if isinstance(constraint, tuple):
        if not constraint[0] <= value <= constraint[1]:
            raise ValueError(f"{key} must be from {constraint[0]} to {constraint[1]}, not {value!r}")
        return value
    try:
        constraint(value)
    except (re.error, ValueError) as error:
        raise ValueError(f"{key} cannot be {value!r}: {error}") from None
    return value


def _nearest_key(typed: str) -> str:
    keys = list(Settings._fields)
    for name, default in Settings._field_defaults.items():
        keys += [f"{name}.{field}" for field in getattr(default, "_fields", ())]

    def likeness(key: str) -> float:
        leaves = SequenceMatcher(None, typed.rpartition(".")[2], key.rpartition(".")[2]).ratio()
        return leaves + SequenceMatcher(None, typed, key).ratio()

    return max(keys, key=likeness)
