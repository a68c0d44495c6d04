"""A repository with its settings: the starting point of every job."""

import os
import posixpath
import re
from typing import NamedTuple, Self

from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.settings import Order, Settings, load_settings

_TABLE = rb"(?im)^[\s\[\xef\xbb\xbf]*tool\s*\.\s*[\"']?jitguard\b"


class Project(NamedTuple):
    """A repository with its settings."""

    repository: Repository
    settings: Settings
    settings_from: str | None = None
    """The commit that the settings come from; None for the work tree."""

    @classmethod
    def open(cls, path: str | os.PathLike[str] = ".", *, settings_from: str | None = None) -> Project:
        repository = Repository(path)
        try:
            return cls(repository, load_settings(cls(repository, Settings(), settings_from).read_file), settings_from)
        except JitguardError:
            repository.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.repository.close()

    def with_order(self, order: Order | None) -> Project:
        """This project with another review order than its settings name. None keeps theirs."""
        return self._replace(settings=self.settings._replace(order=order)) if order else self

    def read_file(self, path: str) -> bytes | None:
        """A file that configures jitguard, from where the settings come."""
        if self.settings_from:
            return self.repository.files_at(self.settings_from)(path)
        return self.repository.work_file(path)


def ignored_settings(repository: Repository) -> list[str]:
    """A remark for each settings file between the user's folder and the top, where alone settings are read."""
    remarks = []
    folder = repository.user_folder.rstrip("/") if repository.work_tree else ""
    while folder:
        for name in ("jitguard.toml", "pyproject.toml"):
            content = repository.work_file(f"{folder}/{name}")
            if content is not None and (name == "jitguard.toml" or re.search(_TABLE, content)):
                remarks.append(
                    f"the settings in {folder}/{name} are ignored; move them to the top of the repository, "
                    "and start their paths there"
                )
        folder = posixpath.dirname(folder)
    return remarks
