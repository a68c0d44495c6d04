"""The same job with PyDriller: `python speed_pydriller.py CLONE LINKS.json`. It writes to the clone's git config."""

import json
import sys
from pathlib import Path

from pydriller import Git, Repository


def main(clone: str, links: str) -> None:
    fixes = {link["commit"] for link in json.loads(Path(links).read_text())["links"]}
    git, lines, accused, unread = Git(clone), 0, 0, 0
    for commit in Repository(clone).traverse_commits():
        try:
            lines += sum(len(side) for file in commit.modified_files for side in file.diff_parsed.values())
            if commit.hash in fixes:
                accused += sum(map(len, git.get_commits_last_modified_lines(commit).values()))
        except Exception:
            # It raises all kinds of errors at a missing blob. Skipping the commit only makes it look faster.
            unread += 1
    print(f"{lines:,} lines, {accused:,} accusations by {len(fixes):,} fixes, {unread} commits skipped")


if __name__ == "__main__":
    main(*sys.argv[1:])
