"""Addresses of files, lines and commits on GitHub and GitLab."""

from typing import Literal, NamedTuple
from urllib.parse import quote

from jitguard.git.repository import encode
from jitguard.issues.loading import origin
from jitguard.issues.trackers.address import parse_remote
from jitguard.project import Project

Platform = Literal["github", "gitlab"]

_RENDERED = tuple(".md .markdown .mdx .rst .adoc .asciidoc .org .textile .rdoc .pod .csv .tsv .ipynb .svg".split())
"""Files that a host shows without line numbers, unless it is asked for their plain text."""


class Host(NamedTuple):
    """A repository's web pages on GitHub or GitLab."""

    platform: Platform
    project: str
    """The address of the repository's page."""

    def commit(self, oid: str) -> str:
        return f"{self._pages}/commit/{oid}"

    def file(self, commit: str, path: str, line: int | None = None) -> str:
        plain = "?plain=1" if path.lower().endswith(_RENDERED) else ""
        return f"{self._pages}/blob/{commit}/{quote(encode(path))}" + (f"{plain}#L{line}" if line else "")

    @property
    def _pages(self) -> str:
        project = quote(encode(self.project.rstrip("/")), safe=":/%[]")
        return project if self.platform == "github" else f"{project}/-"


def host_of_remote(project: Project) -> Host | None:
    """Where the remote `upstream` or `origin` is, if its name tells the platform."""
    remote = parse_remote(origin(project))
    if remote is None or remote.site is None:
        return None
    platforms: tuple[Platform, ...] = ("github", "gitlab")
    platform = next((name for name in platforms if name in remote.host.split(".")), None)
    return Host(platform, f"{remote.site}/{remote.path}") if platform else None
