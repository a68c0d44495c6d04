"""`jitguard pre-push`: what runs at `git push`. As at commit time, its own failures never block."""

import os
import sys

from jitguard.errors import JitguardError
from jitguard.gate.formats.text import verdict_text
from jitguard.gate.judging import gate
from jitguard.gate.verdict import Verdict
from jitguard.git.repository import Repository
from jitguard.hook.commit import block_code, say
from jitguard.hook.new_work import Push, new_work, push_from_manager, pushes_from_git
from jitguard.review.text import View, hook_text
from jitguard.terminal import printable, wants_colour


def run_push_hook(remote: str, base: str | None, fail_above: float | None, *, blocks: bool, by_hand: bool) -> int:
    """Judge what a push publishes, print the result, and return the exit code.

    Run `by_hand`, it judges HEAD unless stdin names some pushes.
    """
    is_blocked = False
    for push in _pushes() or ([Push("HEAD")] if by_hand else []):
        try:
            with Repository() as repository:
                works = new_work(repository, push, remote, base)
            for work in works:
                verdict = gate(work.base, work.head, overrides={"fail_above": fail_above})
                if text := push_text(verdict, work.branch, work.base_name, colour=wants_colour(sys.stdout)):
                    say(text)
                is_blocked |= blocks and not verdict.passed
        except Exception as error:
            problem = str(error) if isinstance(error, JitguardError) else repr(error)
            say(f"jitguard: could not check this push: {printable(problem)}", is_warning=True)
    if is_blocked:
        say("jitguard: push blocked. `git push --no-verify` pushes anyway.")
    return block_code() if is_blocked else 0


def push_text(verdict: Verdict, branch: str, base_name: str, *, colour: bool = False) -> str:
    """What `pre-push` says of one change: as little as the commit hook, unless the gate would object."""
    if verdict.outcome == "passed":
        text = hook_text(verdict.assessment, View(colour))
    else:
        objection = "too risky for the gate" if verdict.is_above_threshold else "the gate objects"
        text = verdict_text(verdict, colour=colour, heading=f"jitguard: {objection}").rstrip("\n")
    compared = printable(f"jitguard: {branch} at {verdict.head[:10]}, compared with {base_name}")
    return text and f"{compared}\n{text}"


def _pushes() -> list[Push]:
    if os.environ.get("PRE_COMMIT"):
        return [push_from_manager(os.environ)]
    return [Push("HEAD")] if sys.stdin.isatty() else pushes_from_git(sys.stdin.buffer)
