"""matplotlib figures in the pages' style, as inline SVG."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from zlib import crc32

from matplotlib import rc_context
from matplotlib.figure import Figure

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


class Chart(NamedTuple):
    svg: str
    caption: str


@contextmanager
def drawing(width: float = 5.2, height: float = 3.2) -> Iterator[Figure]:
    """A figure in the page's style, sized in inches. Call `chart` on it before leaving the block."""
    with rc_context(_FIGURE_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield Figure(figsize=(width, height), layout="constrained")


def chart(figure: Figure, caption: str) -> Chart:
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
    return Chart(markup, caption)
