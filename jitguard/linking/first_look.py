"""What each commit shows without the rest of the history. It is worked out once, and kept in the store."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from jitguard.changes.records import CommitRecord
from jitguard.history.mined import Mined
from jitguard.linking.links import message_evidence
from jitguard.linking.messages import Evidence, MessageRules
from jitguard.linking.messages.classifier import shipped_weights
from jitguard.linking.undoing import ShapeDigests, shape_digests
from jitguard.project import Project

_KIND = "first look"


class FirstLook(NamedTuple):
    """All that linking asks of every commit."""

    evidence: Evidence | None
    digests: ShapeDigests

    @classmethod
    def at(cls, record: CommitRecord, messages: MessageRules) -> FirstLook:
        return cls(message_evidence(record, messages), shape_digests(record.files))

    def pack(self) -> bytes:
        return json.dumps(self).encode()

    @classmethod
    def unpack(cls, packed: bytes) -> FirstLook:
        evidence, digests = json.loads(packed.decode())
        found = evidence and Evidence(*evidence)
        return cls(found and found._replace(introducers=tuple(found.introducers)), ShapeDigests(*digests))


def keep_looks(mined: Mined, looks: Mapping[str, FirstLook]) -> None:
    mined.keep_results(_KIND, {oid: look.pack() for oid, look in looks.items()}, depends_on=_inputs(mined.project))


def first_looks(mined: Mined) -> dict[str, FirstLook]:
    """By the id of each commit. Those that the store lacks, such as the ones that the hook mined, are added to it."""
    history, messages = mined.history, MessageRules(mined.project.settings.fixes)
    stored = mined.results(_KIND, depends_on=_inputs(mined.project))
    new = {
        commit.oid: FirstLook.at(CommitRecord(commit, history.files(history.mined_number(commit.oid))), messages)
        for commit in mined.commits
        if commit.oid not in stored
    }
    keep_looks(mined, new)
    return {oid: FirstLook.unpack(packed) for oid, packed in stored.items()} | new


def _inputs(project: Project) -> object:
    return project.settings.fixes, shipped_weights()
