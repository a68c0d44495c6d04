"""How long one `jitguard blame` takes in a repository that has no store.

python -m benchmarks.blame_speed CLONES DATA [--repo openvswitch/ovs] [--fixes 20]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.blame_data import by_clone, read_cases


def timed(*command: str) -> tuple[float, float]:
    """Wall and CPU seconds, git's included."""
    started, before = time.perf_counter(), os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - started, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repo", default="openvswitch/ovs")
    parser.add_argument("--fixes", type=int, default=20)
    arguments = parser.parse_args()
    cases = [case for case in read_cases(arguments.data, "trailers-sample") if case.repo == arguments.repo]
    (clone,) = by_clone(cases, arguments.clones)
    print(f"{'Seconds':<8}{'Median wall':>13}{'Slowest wall':>14}{'Median CPU':>12}{'Most CPU':>10}")
    with TemporaryDirectory() as copy:
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", str(clone), copy], check=True)
        for variant in ("ra", "ranked"):
            command = (sys.executable, "-m", "jitguard", "-C", copy, "blame", "--szz", variant)
            wall, cpu = zip(*(timed(*command, case.fix) for case in cases[: arguments.fixes]), strict=True)
            print(f"{variant:<8}{median(wall):>13.2f}{max(wall):>14.2f}{median(cpu):>12.2f}{max(cpu):>10.2f}")


if __name__ == "__main__":
    main()
