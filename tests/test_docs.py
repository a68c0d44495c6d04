"""The manual is complete, and its links lead somewhere."""

import re
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from jitguard.cli.app import make_app
from jitguard.settings import Settings, load_settings
from tests.pull_requests import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("models/*.md")])


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def links(page):
    """Each relative link's file and anchor."""
    for child in (child for token in tokens(page) for child in token.children or ()):
        address = child.attrs.get("href") or child.attrs.get("src")
        if address and "://" not in address:
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    found = tokens(page)
    headings = [text.content for tag, text in pairwise(found) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), target


def test_the_readme_has_every_page_and_command():
    readme = ROOT / "README.md"
    assert set(ROOT.glob("docs/*.md")) <= {target for target, _ in links(readme)}
    assert set(get_command(make_app([])).commands) <= set(re.findall(r"`([\w-]+)`", readme.read_text("utf-8")))


def test_every_setting_is_listed():
    names = set()
    for name, default in Settings._field_defaults.items():
        names |= {f"{name}.{field}" for field in getattr(default, "_fields", ())} or {name}
    first_cells = re.findall(r"(?m)^\| (.+?) \|", (ROOT / "docs/settings.md").read_text("utf-8"))
    assert names <= set(re.findall(r"`(.+?)`", " ".join(first_cells)))


def test_the_examples_of_settings_are_valid():
    examples = [token.content for page in PAGES for token in tokens(page) if token.info == "toml"]
    assert examples
    for example in examples:
        assert load_settings({"jitguard.toml": example.encode()}.get) != Settings(), example
