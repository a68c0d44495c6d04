"""Time jitguard's commands and hook on real repositories, beside `git log -p -U0` and PyDriller.

    python -m benchmarks.speed CLONES DATA [--repo OWNER/NAME ...] [--parts PART ...] [--pydriller SECONDS]
        [--baseline PYTHON]

It prints Markdown tables. Wall times need a quiet machine. The clones are only read.
"""

import argparse
import compileall
import csv
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import jitguard
from benchmarks.speed_hook import time_hook, time_limits
from benchmarks.timing import JITGUARD, Timing, git, heading, measure, show
from jitguard.syntax.languages import language_of

PARTS = ("train", "retrain", "jobs", "commands", "hook", "limits")
_NEW_COMMITS = 100
_MANY_JOBS = 64


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, help="a folder of clones, each named owner+name")
    parser.add_argument("data", type=Path, help="the folder of repos.csv")
    parser.add_argument("--repo", nargs="+", metavar="OWNER/NAME", help="default: the `speed` rows of repos.csv")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--pydriller", type=float, metavar="SECONDS", help="with `train`, run it for at most this long")
    parser.add_argument(
        "--baseline",
        type=Path,
        metavar="PYTHON",
        help="with `train`, also time the jitguard of this interpreter, and run PyDriller there",
    )
    parser.add_argument("--scratch", type=Path, help="keep the trained copies here, to run other parts later")
    options = parser.parse_args()
    with open(options.data / "repos.csv", newline="") as stream:
        rows = sorted(csv.DictReader(stream), key=lambda row: int(row["commits"]))
    names = options.repo or [row["repo"] for row in rows if "speed" in row["use"].split()]

    # As pip does. Under PYTHONDONTWRITEBYTECODE, compiling a checkout would be a third of the hook's time.
    compileall.compile_dir(Path(jitguard.__file__).parent, quiet=1)
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, {git(Path(), '--version')}")
    with tempfile.TemporaryDirectory() as temporary:
        for name in names if set(options.parts) != {"limits"} else ():
            source = (options.clones / name.replace("/", "+")).resolve()
            clone = _copy(source, (options.scratch or Path(temporary)).resolve() / source.name)
            heading(f"{name}, {int(git(clone, 'rev-list', '--count', 'HEAD')):,} commits")
            baseline = options.baseline and options.baseline.absolute()
            if "jobs" in options.parts:
                show(f"first train, --jobs {_MANY_JOBS}", _first_train(clone, "HEAD", "--jobs", str(_MANY_JOBS)))
            first = _time_train(clone, baseline) if "train" in options.parts else None
            if first and options.pydriller:
                peer_clone = _copy(source, Path(temporary, "peer", source.name))
                _time_pydriller(clone, peer_clone, first, options.pydriller, baseline or Path(sys.executable))
            if "retrain" in options.parts:
                _time_retrain(clone)
            if not (clone / ".git/jitguard").exists():
                measure([*JITGUARD, "train"], clone)
            if "commands" in options.parts:
                _time_commands(clone, options.data.resolve() / "issues" / f"{name.partition('/')[2]}.jsonl.gz")
            if "hook" in options.parts:
                time_hook(clone)
        if "limits" in options.parts:
            time_limits(Path(temporary, "limits"))


def _copy(source: Path, clone: Path) -> Path:
    if not clone.exists():
        git(source, "clone", "--quiet", "--shared", "--no-checkout", ".", str(clone))
        git(clone, "update-ref", "--no-deref", "HEAD", git(source, "rev-parse", "HEAD"))
        git(clone, "read-tree", "HEAD")
    return clone


def _first_train(clone: Path, revision: str, *options: str, python: Path | None = None) -> Timing:
    shutil.rmtree(clone / ".git/jitguard", ignore_errors=True)
    return measure([python or JITGUARD[0], *JITGUARD[1:], "train", "--rev", revision, *options], clone)


def _time_train(clone: Path, baseline: Path | None) -> Timing:
    logs = {name: measure(["git", "log", "-p", "-U0", *paths], clone) for name, paths in _log_scopes(clone).items()}
    other = baseline and _first_train(clone, "HEAD", python=baseline)
    train = _first_train(clone, "HEAD")
    if other:
        show("first train of the baseline", other, f"train takes {train.wall / other.wall:.2f}x this")
    for name, log in logs.items():
        show(name, log, f"train takes {train.wall / log.wall:.1f}x this")
    store = sum(path.stat().st_size for path in (clone / ".git/jitguard").iterdir())
    show("first train", train, f"store {store / 1e6:.0f} MB")
    return train


def _log_scopes(clone: Path) -> dict[str, list[str]]:
    """`git log -p` stops at a missing blob, so such a clone's log leaves paths out. This also warms the disk cache."""
    listing = git(clone, "log", "--format=", "--raw", "--no-abbrev", "--no-renames").splitlines()
    versions = {(line.split()[3], line.partition("\t")[2]) for line in listing if line[8:11] in ("100", "120")}
    answers = git(clone, "cat-file", "--batch-check", stdin="".join(f"{blob}\n" for blob, _ in versions))
    missing = {line.split()[0] for line in answers.splitlines() if line.endswith("missing")}
    if not missing:
        return {"git log -p -U0": []}
    excluded = sorted({f":(exclude,literal){path}" for blob, path in versions if blob in missing})
    source = sorted({f"*{suffix}" for _, path in versions if language_of(path) and (suffix := Path(path).suffix)})
    return {
        "git log -p -U0, source files": ["--full-history", "--", *source, *excluded],
        "git log -p -U0, all files that are present": ["--full-history", "--", *excluded],
    }


def _time_pydriller(trained: Path, clone: Path, train: Timing, limit: float, python: Path) -> None:
    links = clone / ".git/links.json"
    links.write_text(_links(trained))
    script = Path(__file__).with_name("speed_pydriller.py")
    peer = measure([python, "-P", script, clone, links], clone, limit=limit, keep_output=True)
    ratio = f"{'' if peer.finished else 'over '}{peer.wall / train.wall:.1f}x train"
    show("PyDriller: all lines, SZZ on the same fixes", peer, f"{ratio}; {peer.output.strip()[-99:] or 'stopped'}")


def _links(clone: Path) -> str:
    output = measure([*JITGUARD, "links", "--format", "json"], clone, keep_output=True).output
    return output[output.index("{") :]


def _ancestor(clone: Path, commits: int) -> tuple[str, int]:
    """The nearest first-parent ancestor that is at least so many commits behind, and how many it is."""
    for oid in git(clone, "rev-list", "--first-parent", f"--max-count={commits + 1}", "HEAD").split():
        if (behind := int(git(clone, "rev-list", "--count", f"{oid}..HEAD"))) >= commits:
            break
    return oid, behind


def _time_retrain(clone: Path) -> None:
    earlier, behind = _ancestor(clone, _NEW_COMMITS)
    first = _first_train(clone, earlier)
    again = measure([*JITGUARD, "train"], clone)
    show(f"first train, without the last {behind} commits", first)
    show("train again, with them", again, f"{again.wall / first.wall:.2f} of the first")


def _time_commands(clone: Path, issues: Path) -> None:
    base, behind = _ancestor(clone, 20)
    fixes = [link["commit"] for link in json.loads(_links(clone))["links"]]
    fix = git(clone, "rev-list", "--no-walk", "--stdin", stdin="\n".join([*fixes, ""]) if fixes else "HEAD\n").split()[
        0
    ]
    out = str(clone / ".git/benchmark-output")
    commands = {
        "--version": ["--version"],
        "check, the latest fix": ["check", fix],
        f"check, a range of {behind} commits": ["check", f"{base}..HEAD"],
        f"rank, {behind} commits": ["rank", f"{base}..HEAD"],
        f"gate, {behind} commits": ["gate", "--base", base, "--advisory"],
        "blame, the latest fix": ["blame", fix],
        "links": ["links"],
        "dataset": ["dataset", "-o", f"{out}.csv"],
        "study szz, on that dataset, 10 bootstraps": ["study", "szz", f"{out}.csv", "--bootstraps", "10"],
        "report": ["report", "-o", f"{out}.html"],
        "export": ["export", f"{out}.json"],
        "starter, from this repository": ["starter", ".", "-o", f"{out}.json"],
        "install": ["install"],
        "uninstall": ["uninstall"],
    }
    if issues.exists():
        commands["links, with issues"] = ["links", "--issues", str(issues)]
        once = ["--repetitions", "1", "--delete", "30"]
        commands["study links, one repetition"] = ["study", "links", "--issues", str(issues), *once]
    for name, arguments in commands.items():
        try:
            show(name, measure([*JITGUARD, *arguments], clone))
        except SystemExit as failure:
            print(f"| {name} | failed | | | {' '.join(str(failure).split())[-150:]} |")


if __name__ == "__main__":
    main()
