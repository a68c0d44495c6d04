"""The change removes or renames a definition, a file or a key that is still used."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate

from jitguard.findings.finding import Finding
from jitguard.findings.inspection import Inspection
from jitguard.findings.stale import definitions, keys, routes
from jitguard.findings.stale.uses import Lead, UseReader
from jitguard.findings.tree import PendingHits
from jitguard.git.search import Hit, line_starts, lines_with
from jitguard.syntax.kinds import FileKind
lazy from jitguard.findings.stale.files import lead as file_lead

_MOST_NEEDLES = 300
"""A change that removes more names than this is a demolition, and the first names stand for the rest."""
_MOST_IN_A_FILE = 3


def find(inspection: Inspection) -> Iterable[Finding]:
    leads = [*_file_leads(inspection), *definitions.leads(inspection), *_key_leads(inspection)]
    if not leads:
        return ()
    needles = list(dict.fromkeys(lead.needle for lead in leads if not lead.only_in))[:_MOST_NEEDLES]
    return _findings(inspection, leads, set(needles), inspection.tree.search(needles))


def _file_leads(inspection: Inspection) -> list[Lead]:
    present = {file.path for file in inspection.change.files if file.diff.blob}
    gone = [file.diff for file in inspection.change.files if file.diff.old_blob and file.diff.old_path not in present]
    return [file_lead(diff) for diff in gone]


def _key_leads(inspection: Inspection) -> Iterator[Lead]:
    for file in inspection.files(FileKind.SOURCE, FileKind.OTHER):
        yield from keys.leads(file)
        yield from routes.leads(file)


def _findings(inspection: Inspection, leads: list[Lead], needles: set[bytes], search: PendingHits) -> Iterator[Finding]:
    """One for each lead and file, at the first use there."""
    reader, hits = UseReader(inspection), search()
    by_needle = _by_needle(hits, needles)
    places: set[tuple[str, int | bytes]] = set()
    counts: Counter[str] = Counter()
    for lead in leads:
        inspection.clock.check()
        found = _hits_in(reader, lead) if lead.only_in else by_needle.get(lead.needle)
        for stale in lead.follow(reader, found) if found else ():
            path, line = stale.use.path, stale.use.line
            if places.isdisjoint([(path, line), (path, lead.topic or lead.needle)]) and counts[path] < _MOST_IN_A_FILE:
                counts[path] += 1
                is_warning = not _is_docs(reader, path)
                yield Finding("warning" if is_warning else "note", path, line + 1, stale.message)
            places.update([(path, line), (path, lead.topic or lead.needle)])


def _by_needle(hits: list[Hit], needles: set[bytes]) -> dict[bytes, list[Hit]]:
    """One pass over all lines for each needle, since a large change has very many hits."""
    text = b"\n".join(hit.text for hit in hits)
    ends = list(accumulate(len(hit.text) + 1 for hit in hits))
    return {needle: [hits[bisect_right(ends, start)] for start in line_starts(needle, text)] for needle in needles}


def _hits_in(reader: UseReader, lead: Lead) -> list[Hit]:
    return list(lines_with(lead.only_in, reader.text(lead.only_in), [lead.needle]))


def _is_docs(reader: UseReader, path: str) -> bool:
    return reader.kind(path) is FileKind.DOCS
