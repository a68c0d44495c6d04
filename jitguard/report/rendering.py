"""Offline HTML pages from Jinja templates, which escape every value that they are given."""

from math import isnan

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from jitguard import __version__
from jitguard.report.wording import day, share
from jitguard.terminal import printable
from jitguard.wording import counted, percent, shortened


def render(package: str, template: str, **values: object) -> str:
    """A page from a template in `package`'s `templates` folder. It may build on `base.html` and `parts.html`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("jitguard.report")]),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted, day=day, number="{:,}".format, percent=percent, share=share, shortened=shortened
    )
    environment.tests["nan"] = isnan
    return environment.get_template(template).render(values, version=__version__) + "\n"


def _without_controls(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
