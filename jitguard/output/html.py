"""One offline HTML page: its shell, its tables, and matplotlib figures as inline SVG.

Every function here escapes the text that it is given, unless that text is `Html`.
"""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from zlib import crc32

from matplotlib import rc_context
from matplotlib.figure import Figure

from jitguard import __version__
from jitguard.output.terminal import printable

BLUE, ORANGE, GREEN, PURPLE, GREY = "#1f63b5", "#d9730d", "#2b8a62", "#8250b0", "#8793a1"

_FIGURE_STYLE = {
    # Labels stay text, which the browser draws in any script, and "$" in a path starts no formula.
    "svg.fonttype": "none",
    "svg.hashsalt": "jitguard",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "text.color": "#1d2733",
    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, PURPLE, GREY]})",
    "axes.edgecolor": "#b9c2cc",
    "axes.labelcolor": "#56626f",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e9edf1",
    "xtick.color": "#56626f",
    "ytick.color": "#56626f",
    "legend.frameon": False,
}
_STYLE = """
* { box-sizing: border-box }
body { margin: 0; background: #f4f6f8; color: #1d2733; font: 15px/1.5 Inter, system-ui, "Segoe UI", sans-serif }
main { max-width: 1080px; margin: 0 auto; padding: 28px 20px }
h1 { font-size: 26px; margin: 0 } h2 { font-size: 19px; margin: 0 0 8px } h3 { font-size: 15px; margin: 14px 0 4px }
p { margin: 6px 0 10px } a { color: #1f63b5 }
section, .tile { background: #fff; border: 1px solid #dfe4ea; border-radius: 8px }
section { margin: 16px 0; padding: 18px 22px }
.note, footer, figcaption { color: #56626f; font-size: 13px }
.columns { display: grid; gap: 8px 28px; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)) }
.tiles { display: grid; gap: 12px; margin: 16px 0; grid-template-columns: repeat(auto-fit, minmax(200px, 1fr)) }
.tile { padding: 12px 16px; color: #56626f; font-size: 13px }
.tile b { display: block; color: #1d2733; font-size: 24px }
figure { margin: 8px 0 } svg { display: block; width: 100%; height: auto } svg text { font-family: inherit !important }
.scroll { overflow-x: auto; margin: 8px 0 } table { border-collapse: collapse; width: 100%; font-size: 14px }
th, td { padding: 5px 8px; border-bottom: 1px solid #e9edf1; text-align: left; vertical-align: top }
th { color: #56626f; font-size: 13px; font-weight: 600; vertical-align: bottom; border-color: #b9c2cc }
.number { text-align: right; font-variant-numeric: tabular-nums } td.number { white-space: nowrap }
.marked { background: #eaf2fc; font-weight: 600 }
code { font: 13px ui-monospace, Menlo, Consolas, monospace } summary { cursor: pointer; color: #1f63b5 }
@media print { body { background: #fff } figure, tr { break-inside: avoid } }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Html(str):
    """Markup that is already safe."""


def join(*parts: str) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(printable(part)) for part in parts))


def tag(name: str, *children: str, **attributes: str) -> Html:
    """An element. Write `class_` for `class`; an empty attribute is left out."""
    pairs = "".join(f' {key.rstrip("_")}="{escape(printable(value))}"' for key, value in attributes.items() if value)
    return Html(f"<{name}{pairs}>{join(*children)}</{name}>")


def section(title: str, *children: str) -> Html:
    return tag("section", tag("h2", title), *children)


def columns(*children: str) -> Html:
    """Side by side where the window is wide enough."""
    return tag("div", *(tag("div", child) for child in children), class_="columns")


def table(
    header: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1, marked: int | None = None
) -> Html:
    """Columns after the first `text_columns` hold numbers. The row at index `marked` stands out."""

    def cells(name: str, row: Sequence[str]) -> list[Html]:
        return [tag(name, cell, class_="number" if n >= text_columns else "") for n, cell in enumerate(row)]

    body = [tag("tr", *cells("td", row), class_="marked" if n == marked else "") for n, row in enumerate(rows)]
    head = tag("thead", tag("tr", *cells("th", header)))
    return tag("div", tag("table", head, tag("tbody", *body)), class_="scroll")


@contextmanager
def drawing(width: float = 5.2, height: float = 3.2) -> Iterator[Figure]:
    """A figure in the page's style, sized in inches. Call `svg` on it before leaving the block."""
    with rc_context(_FIGURE_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield Figure(figsize=(width, height), layout="constrained")


def svg(figure: Figure, caption: str) -> Html:
    stream = io.StringIO()
    figure.savefig(
        stream, format="svg", transparent=True, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    markup = stream.getvalue()
    markup = markup[markup.index("<svg") :]
    # matplotlib's own style sheet would apply to the whole page, and its ids repeat in every figure.
    markup = re.sub(r"<style.*?</style>", "", markup, count=1, flags=re.DOTALL)
    prefix = f"f{crc32(markup.encode()):x}-"
    markup = re.sub(r"<[^>]*>", lambda found: re.sub(r' id="|href="#|url\(#', rf"\g<0>{prefix}", found[0]), markup)
    return tag("figure", tag("div", Html(markup), role="img", title=caption), tag("figcaption", caption))


def page(title: str, *children: str) -> str:
    """A whole document, which runs no script and loads nothing."""
    body = tag("main", tag("h1", title), *children, tag("footer", f"Made by jitguard {__version__}."))
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"{tag('title', title)}<style>{_STYLE}</style></head>\n<body>{body}</body></html>\n"
    )
