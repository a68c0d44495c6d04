"""What `history` found, as text and as JSON."""

from jitguard.documents import VERSION, Document
from jitguard.git.commits import Commit
from jitguard.szz.blame_formats import date_of, title_of
from jitguard.szz.past_fixes.place import Place
from jitguard.szz.past_fixes.search import PastFix, PastFixes
from jitguard.terminal import printable
from jitguard.wording import counted

_SHOWN_INTRODUCERS = 2


def history_document(found: PastFixes) -> Document:
    lines = found.place.typed_lines
    return {
        **VERSION,
        "path": found.place.path or ".",
        "lines": [lines.start + 1, lines.stop] if lines else None,
        "fixes": list(map(_fix_document, found.fixes)),
        "likely_fixes": list(map(_fix_document, found.likely_fixes)),
        "has_more": found.has_more,
        "notes": list(found.notes),
    }


def history_text(found: PastFixes) -> str:
    count = counted(len(found.fixes), "fix", "fixes") if found.fixes else "no known fix"
    order = ", newest first" if len(found.fixes) > 1 else ""
    lines = [f"{_name(found.place)}: {f'the newest {count}' if found.has_more and order else count + order}"]
    for fix in found.fixes:
        lines.append(f"  {_title(fix)}")
        introducers = fix.introducers or []
        lines += [f"      traced to {title_of(commit)}" for commit in introducers[:_SHOWN_INTRODUCERS]]
        if len(introducers) > _SHOWN_INTRODUCERS:
            lines.append(f"      and to {counted(len(introducers) - _SHOWN_INTRODUCERS, 'other commit')}")
    if found.likely_fixes:
        lines += ["Perhaps fixes too, though nothing declares it:", *(f"  {_title(fix)}" for fix in found.likely_fixes)]
    if found.has_more:
        lines.append("There are older ones, which --limit 0 lists.")
    return "\n".join(map(printable, [*lines, *(f"note: {note}" for note in found.notes)]))


def _fix_document(fix: PastFix) -> Document:
    return {
        **_commit_document(fix.commit),
        "issue": fix.issue,
        "evidence": fix.evidence.text,
        "traced": fix.introducers is not None,
        "introducers": list(map(_commit_document, fix.introducers or ())),
    }


def _commit_document(commit: Commit) -> Document:
    return {"commit": commit.oid, "subject": commit.subject, "date": date_of(commit)}


def _title(fix: PastFix) -> str:
    title = title_of(fix.commit)
    return f"{title} [{fix.issue}]" if fix.issue and fix.issue not in title else title


def _name(place: Place) -> str:
    path, lines = place.path or ".", place.typed_lines
    return (
        path if not lines else f"{path}:{lines.stop}" if len(lines) == 1 else f"{path}:{lines.start + 1}-{lines.stop}"
    )
