"""CPU time per fix of MA-SZZ and RA-SZZ, traced from the store in batches as `train` does.

python -m benchmarks.tracing_speed CLONES gentoo+portage apache+activemq
"""

import argparse
import gc
import json
import os
import subprocess
import sys
from pathlib import Path

from jitguard.history.update import open_history
from jitguard.project import Project
from jitguard.szz.graph import StoredGraph
from jitguard.szz.variants import VARIANTS, Judge
from jitguard.szz.walk import Walker

_BATCHES = 12


def milliseconds_per_fix(clone: Path, fixes: list[str], variant: str) -> float:
    """Including the git processes that read blobs."""
    start = sum(os.times()[:4])
    size = max(1, len(fixes) // _BATCHES)
    for first in range(0, len(fixes), size):
        with Project.open(clone) as project:
            history = open_history(project.repository)
            assert history is not None
            with history:
                judge = Judge(project.repository, VARIANTS[variant], frozenset())
                walker = Walker(StoredGraph(history), judge)
                for fix in fixes[first : first + size]:
                    walker.trace(fix)
    return 1000 * (sum(os.times()[:4]) - start) / max(1, len(fixes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("names", nargs="+")
    arguments = parser.parse_args()
    # As in the workers of `train`.
    gc.set_threshold(50_000, 20, 100)
    for name in arguments.names:
        clone = arguments.clones / name
        command = [sys.executable, "-P", "-m", "jitguard", "links", "--format", "json"]
        links = json.loads(subprocess.run(command, cwd=clone, check=True, capture_output=True).stdout)["links"]
        fixes = list(dict.fromkeys(link["commit"] for link in links))
        times = (f"{variant} {milliseconds_per_fix(clone, fixes, variant):.1f} ms" for variant in ("ma", "ra"))
        print(f"{name}: {len(fixes)} fixes, {', '.join(times)}")


if __name__ == "__main__":
    main()
