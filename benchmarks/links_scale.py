"""Time and memory of the default linker on copies of ActiveMQ, laid over each other in time.

    python -m benchmarks.links_scale CLONES DATA [--issues 50000 --commits 100000]

A process of its own reads the issue file and links it, so the peak holds both and no mining.
"""

import argparse
import gzip
import json
import pickle
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from jitguard.issues.exports import read_issues
from jitguard.linking.corpus import Corpus, Work
from jitguard.linking.fixes import corpus_of
from jitguard.linking.linked import mined_history
from jitguard.linking.linkers import run_linker
from jitguard.project import Project

_SHIFT = timedelta(days=11, hours=5)


def _issue_copy(issue: dict[str, Any], copy: int) -> dict[str, Any]:
    times = {
        key: str(datetime.fromisoformat(issue[key]) + copy * _SHIFT) for key in ("created", "resolved") if issue[key]
    }
    return issue | times | {"key": issue["key"].replace("AMQ-", f"AMQ{copy}-")}


def _work_copy(work: Work, copy: int) -> Work:
    commit, shift = work.commit, int(copy * _SHIFT.total_seconds())
    moved = commit._replace(
        oid=f"{copy:02x}{commit.oid[2:]}",
        author=commit.author._replace(time=commit.author.time + shift),
        commit_time=commit.commit_time + shift,
        message=commit.message.replace("AMQ-", f"AMQ{copy}-"),
    )
    return Work(moved, {path: blob[::-1] for path, blob in work.files.items()})


def _prepare(options: argparse.Namespace, folder: Path) -> None:
    with Project.open(options.clones / "apache+activemq") as project, mined_history(project) as mined:
        works = corpus_of(mined, []).works
    copies = (_work_copy(work, copy) for copy in count() for work in works)
    (folder / "commits").write_bytes(pickle.dumps(list(islice(copies, options.commits))))
    with gzip.open(options.data / "issues" / "activemq.jsonl.gz") as source:
        originals = list(map(json.loads, source))
    issues = (_issue_copy(issue, copy) for copy in count() for issue in originals)
    with (folder / "issues").open("w") as target:
        target.writelines(json.dumps(issue) + "\n" for issue in islice(issues, options.issues))


def _measure(options: argparse.Namespace, folder: Path) -> None:
    with (folder / "commits").open("rb") as stream:
        works = pickle.load(stream)
    start = time.process_time()
    links = run_linker(Corpus(works, read_issues(folder / "issues")), "default")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{options.issues:,} issues ({(folder / 'issues').stat().st_size / 1e6:.0f} MB) and {len(works):,} commits: "
        f"{len(links):,} links in {time.process_time() - start:.1f} CPU s, peak {peak:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--issues", type=int, default=5000)
    parser.add_argument("--commits", type=int, default=12_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for step in (_prepare, _measure):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                process.submit(step, options, Path(folder)).result()


if __name__ == "__main__":
    main()
