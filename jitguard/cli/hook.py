"""`jitguard hook`: what runs at `git commit`. It imports as little as it can, and its failures never block."""

import os
import sys


def run_hook() -> int:
    try:
        return _check_staged()
    except TimeoutError:
        problem = "the change is too large to read in time. Run `jitguard check` to assess it."
    except Exception as error:
        problem = str(error) if type(error).__module__.startswith("jitguard") else repr(error)
    # `ascii` keeps it to one line of plain text without importing anything that may be what failed.
    print(f"jitguard: could not check this commit: {ascii(problem)[1:-1]}", file=sys.stderr)
    return 0


def _check_staged() -> int:
    from jitguard.output.terminal import wants_colour
    from jitguard.output.text import hook_text
    from jitguard.workflow.assessing import Assessor
    from jitguard.workflow.project import Project

    with Project() as project, Assessor(project, in_hook=True) as assessor:
        assessment = assessor.staged()
    if text := hook_text(assessment, colour=wants_colour(sys.stdout)):
        print(text, flush=True)
    limit = project.settings.hook.block_above
    # A score made with the wrong model or an old history is no ground for blocking.
    is_sound = not assessment.stale and not assessor.notes
    if limit is None or assessment.skipped or not is_sound or assessment.percentile <= limit:
        return 0
    print(f"jitguard: blocked, as hook.block_above is {limit:g}. `git commit --no-verify` commits anyway.")
    return int(os.environ.get("JITGUARD_BLOCK_CODE", "1"))
