"""What `blame` found, as text and as JSON."""

from datetime import UTC, datetime
from typing import Any

from jitguard.git.commits import Commit
from jitguard.linking.causes import Cause
from jitguard.szz.blame import Blame, BlamedFix, Releases
from jitguard.szz.walk import Step, Suspect
from jitguard.terminal import printable
from jitguard.wording import counted, listed, percent, shortened

_SHOWN_LINES = 8
_SHOWN_RUNNERS_UP = 2
_LEAST_SHOWN_CONFIDENCE = 0.05
_SHOWN_BRANCHES = 12
_TEXT_WIDTH = 200
_UNCOMMITTED = {"staged": "the staged fix", "worktree": "the fix in the work tree"}


def blame_document(blame: Blame) -> dict[str, Any]:
    fixes = [_fix_document(blamed, blame) for blamed in blame.traced]
    return {"szz": blame.variant, "fixes": fixes, "skipped": blame.skipped}


def blame_text(blame: Blame) -> str:
    return "\n\n".join("\n".join(map(printable, _fix_lines(blamed, blame))) for blamed in blame.traced)


def _fix_document(blamed: BlamedFix, blame: Blame) -> dict[str, Any]:
    def described(suspect: Suspect) -> dict[str, Any]:
        lines = [
            {
                "path": line.path,
                "line": line.line + 1,
                "text": shortened(blamed.texts[line.path, line.line], _TEXT_WIDTH),
                "written_as": {"path": line.origin.path, "line": line.origin.line + 1},
            }
            for line in suspect.lines
        ]
        return {
            "commit": suspect.commit,
            "subject": blame.commits[suspect.commit].subject,
            "date": date_of(blame.commits[suspect.commit]),
            "confidence" if blame.variant == "ranked" else "share": round(suspect.confidence, 3),
            "reasons": suspect.reasons,
            "lines": lines,
            "stepped_over": [step._asdict() for step in _steps(suspect)],
            **_release_document(blame.commits[suspect.commit], (blame.releases or {}).get(suspect.commit)),
        }

    def named(suspect: Suspect, cause: Cause) -> dict[str, Any]:
        certainty = {"confidence": 1.0} if blame.variant == "ranked" else {}
        return described(suspect) | certainty | {"source": cause.source, "sentence": cause.sentence}

    by_szz = [described(suspect) | {"source": "szz", "sentence": None} for suspect in blamed.by_szz]
    introducers = list(map(named, blamed.introducers, blamed.causes)) or by_szz
    return {
        "fix": None if blame.uncommitted else blamed.fix.oid,
        "subject": blamed.fix.subject,
        "introducers": introducers,
        "szz_introducers": by_szz,
        "runners_up": list(map(described, blamed.runners_up)),
        "after_report": list(map(described, blamed.too_late)),
        "named_in_message": [
            {"commit": oid, "subject": blame.commits[oid].subject, "text": text} for oid, text in blamed.named.items()
        ],
        "variants": blamed.trace.variants,
        "bounded": blamed.trace.bounded,
        "notes": _notes(blamed, blame.variant),
    }


def _fix_lines(blamed: BlamedFix, blame: Blame) -> list[str]:
    def title(oid: str) -> str:
        return title_of(blame.commits[oid])

    lines = [_UNCOMMITTED[blame.uncommitted] if blame.uncommitted else f"fix {title(blamed.fix.oid)}"]
    for suspect in blamed.introducers:
        is_guess = blame.variant == "ranked" and not blamed.causes
        label = f"likeliest ({percent(suspect.confidence)})" if is_guess else "introduced by"
        lines.append(f"  {label} {title(suspect.commit)}")
        lines += [f"    {reason}" for reason in suspect.reasons]
        places = list(dict.fromkeys((line.path, line.line) for line in suspect.lines))
        for path, line in places[:_SHOWN_LINES]:
            lines.append(f"      {path}:{line + 1}  {shortened(' '.join(blamed.texts[path, line].split()), 80)}")
        if len(places) > _SHOWN_LINES:
            lines.append(f"      and {len(places) - _SHOWN_LINES:,} more, which --format json lists")
        lines += [f"    stepped over {title(step.commit)} ({step.reason})" for step in _steps(suspect)]
        if releases := (blame.releases or {}).get(suspect.commit):
            lines += _release_lines(releases)
    if blamed.causes:
        lines += [f"  SZZ alone would name {title(suspect.commit)}" for suspect in _unnamed(blamed.by_szz, blamed)]
    for suspect in () if blamed.causes else blamed.runners_up[:_SHOWN_RUNNERS_UP]:
        if suspect.confidence >= _LEAST_SHOWN_CONFIDENCE:
            lines.append(f"  or perhaps ({percent(suspect.confidence)}) {title(suspect.commit)}")
            lines.append(f"    {suspect.reasons[0]}")
    for suspect in _unnamed(blamed.too_late, blamed):
        lines.append(f"  ruled out, as written after the report: {title(suspect.commit)}")
    for oid, text in blamed.named.items():
        if any(cause.commit == oid for cause in blamed.causes):
            continue
        agrees = any(suspect.commit == oid for suspect in blamed.introducers)
        lines.append(f"  the message {'also mentions' if agrees else 'mentions'} {title(oid)}")
        lines.append(f"    {shortened(text, 100)}")
    lines += [f"  note: {note}" for note in _notes(blamed, blame.variant)]
    if blame.releases:
        lines += ["", "If you agree, end the commit's message with:", ""]
        lines += [_fixes_line(blame.commits[oid]) for oid in blame.releases]
    return lines


def _unnamed(suspects: list[Suspect], blamed: BlamedFix) -> list[Suspect]:
    named = {cause.commit for cause in blamed.causes}
    return [suspect for suspect in suspects if suspect.commit not in named]


def _release_lines(releases: Releases) -> list[str]:
    tags, branches = releases
    later = f", and {counted(len(tags) - 1, 'later tag')} up to {tags[-1]}" if len(tags) > 2 else ""
    lines = [f"    first tagged in {tags[0]}{later}" if later else f"    tagged in {listed(tags)}"]
    if len(branches) > _SHOWN_BRANCHES:
        branches = [*branches[-_SHOWN_BRANCHES:], counted(len(branches) - _SHOWN_BRANCHES, "other")]
    return [
        *(lines if tags else ["    in no tag of this clone"]),
        *([f"    on the release branch{'es' if len(branches) > 1 else ''} {listed(branches)}"] if branches else []),
    ]


def _release_document(introducer: Commit, releases: Releases | None) -> dict[str, Any]:
    if releases is None:
        return {}
    return {"fixes_line": _fixes_line(introducer), "first_tag": next(iter(releases.tags), None), **releases._asdict()}


def _fixes_line(introducer: Commit) -> str:
    return f'Fixes: {introducer.oid[:12]} ("{introducer.subject}")'


def _steps(suspect: Suspect) -> list[Step]:
    return list(dict.fromkeys(step for line in suspect.lines for step in line.stepped_over))


def _notes(blamed: BlamedFix, variant: str) -> list[str]:
    trace, notes = blamed.trace, []
    if not blamed.fix.parents:
        return ["this is a first commit, so nothing earlier can have introduced a bug"]
    if blamed.is_within_merge:
        notes.append("this is a merge that made a fix itself: only the lines that no parent has were taken as the fix")
    elif blamed.fix.is_merge:
        notes.append("this is a merge: all that it brings to its first parent was taken as one fix")
    if trace.bounded:
        notes.append("this fix is too large or its lines too well travelled to follow in full; the answer is partial")
    if trace.unread:
        notes.append(f"the history of {', '.join(trace.unread)} could not be read in full")
    if fallen := sum(used != variant for used in trace.variants.values()):
        notes.append(f"{fallen} of {len(trace.variants)} files got MA-SZZ, which does not see refactorings")
    if not (blamed.introducers or blamed.too_late or trace.unread):
        if variant == "ranked":
            notes.append("no introducer: the fix changes no text that was there before")
        else:
            notes.append("no introducer: the fix removes no line that could have held the bug; try --szz ranked")
    return notes


def title_of(commit: Commit) -> str:
    return f"{commit.oid[:10]} {date_of(commit)} {shortened(commit.subject, 80)}"


def date_of(commit: Commit) -> str:
    return datetime.fromtimestamp(commit.author.time, UTC).date().isoformat()
