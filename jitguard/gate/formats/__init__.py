"""The verdict in each format. `gate/publishing.py` chooses among them."""

from enum import StrEnum


class GateFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    GITHUB = "github"
    SARIF = "sarif"
    GITLAB = "gitlab"
