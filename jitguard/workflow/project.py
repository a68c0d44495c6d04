"""A repository with its settings: the starting point of every job."""

import os
from copy import copy
from functools import cached_property
from typing import Self

from jitguard.git.repository import Repository
from jitguard.history.records import MinedCommit
from jitguard.linking.links import looks_like_fix
from jitguard.linking.messages import MessageRules
from jitguard.settings import Settings, load_settings


class Project:
    def __init__(self, path: str | os.PathLike[str] = ".", *, settings_from: str | None = None) -> None:
        """Settings come from the work tree, or from the commit `settings_from`."""
        self.repository = Repository(path)
        self.settings_from = settings_from
        self.settings: Settings = load_settings(self.read_file)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.repository.close()

    def __getstate__(self) -> dict[str, object]:
        return {name: self.__dict__[name] for name in ("repository", "settings_from", "settings")}

    def with_model(self, name: str) -> "Project":
        """The same project, as if its settings named this model."""
        other = copy(self)
        other.settings = self.settings._replace(model=name)
        return other

    def read_file(self, path: str) -> bytes | None:
        """A file that configures jitguard, from where the settings come."""
        if self.settings_from:
            return self.repository.files_at(self.settings_from)(path)
        return self.repository.work_file(path)

    @cached_property
    def messages(self) -> MessageRules:
        return MessageRules(self.settings.fixes)

    def looks_like_fix(self, mined: MinedCommit) -> bool:
        """A first verdict on a newly mined commit, which stands until `train` links the whole history."""
        return looks_like_fix(mined, self.messages)
