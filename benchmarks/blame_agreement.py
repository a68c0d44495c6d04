"""How often the stored annotation graph gives a removed line the origin that `git blame` does.

python -m benchmarks.blame_agreement CLONES [owner+name ...] [--fixes 300]
"""

import argparse
import random
from pathlib import Path

from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.szz.graph import BlameGraph, StoredGraph
from jitguard.szz.tracing import make_tracer, make_walker

_RANKED_FIXES = 50


def report(clone: Path, count: int) -> str:
    with Project.open(clone) as project, mined_history(project) as mined:
        fixes = sorted({link.commit for link in find_links(mined)})
        fixes = random.Random(0).sample(fixes, min(count, len(fixes)))
        graphs = (StoredGraph(mined.history), BlameGraph(project.repository, project.settings.paths))
        walkers = [make_walker(project, graph, "b", frozenset()) for graph in graphs]
        lines = same_lines = same_fixes = 0
        for fix in fixes:
            stored, git = ({line[:2]: line.origin.commit for line in walker.trace(fix).lines} for walker in walkers)
            lines += len(stored.keys() | git.keys())
            same_lines += len(stored.items() & git.items())
            same_fixes += set(stored.values()) == set(git.values())
        rankers = [make_tracer(project, graph, "ranked", frozenset()) for graph in graphs]
        ranked = fixes[:_RANKED_FIXES]
        same_ranked = sum(len({trace(fix).suspects()[0].commit for trace in rankers}) == 1 for fix in ranked)
        merges = sum(commit.is_merge for commit in mined.commits) / len(mined.commits)
    shares = f"{same_lines / lines:>13.2%}{same_fixes / len(fixes):>18.1%}{same_ranked / len(ranked):>13.0%}"
    return f"{clone.name:<24}{merges:>7.0%}{len(fixes):>7}{lines:>7}{shares}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("names", nargs="*", default=["apache+zookeeper", "pallets+flask"])
    parser.add_argument("--fixes", type=int, default=300)
    arguments = parser.parse_args()
    print(
        f"{'':<24}{'Merges':>7}{'Fixes':>7}{'Lines':>7}{'Same commit':>13}{'Same introducers':>18}{'Same ranked':>13}"
    )
    for name in arguments.names:
        print(report(arguments.clones / name, arguments.fixes), flush=True)


if __name__ == "__main__":
    main()
