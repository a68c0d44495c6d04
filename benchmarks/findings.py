"""How many seeded faults the findings catch, how often they warn on real commits, and whether they foresee fixes.

python -m benchmarks.findings seeded CLONE...               undone fixes, stale references and missed twins
python -m benchmarks.findings noise CLONE...                the newest real commits to production code
python -m benchmarks.findings named CLONE... --named FILE   commits that a later fix names as its cause
"""

import argparse
import csv
import gzip
import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.findings_seeds import is_production, real_commits, seed
from jitguard.findings.finding import Finding
from jitguard.findings.rules import RULES
from jitguard.git.commits import find_commit, read_commits, resolve
from jitguard.git.diffs import commit_diffs
from jitguard.project import Project
from jitguard.review.assessor import Assessor
from jitguard.settings import FindingSettings

_SEEDED_RULES = ("undone-fix", "stale-reference", "missed-twin")
_SEARCHED_COMMITS = 4_000

Trial = tuple[str, bool]
"""The name of a measure, and whether one commit counts towards it."""


def findings_of(assessor: Assessor, oid: str) -> list[Finding]:
    return list(assessor.assess(assessor.changes.named(oid)).findings)


def warnings_among(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "warning"]


def show(heading: str, findings: list[Finding]) -> None:
    print(heading, *(f"{f.severity} {f.rule} {f.path}:{f.line} {f.sentence}" for f in findings[:6]), sep="\n    ")


def seeded(project: Project, assessor: Assessor, options: argparse.Namespace) -> Iterator[Trial]:
    rules = [rule for rule in _SEEDED_RULES if rule in options.rule]
    wanted = Counter(dict.fromkeys(rules, options.count or 40))
    for commit, diffs in real_commits(project.repository, _SEARCHED_COMMITS):
        for made in filter(None, (seed(rule, project.repository, commit, diffs) for rule in +wanted)):
            wanted[made.rule] -= 1
            findings = findings_of(assessor, made.commit)
            warnings = [finding for finding in warnings_among(findings) if finding.rule == made.rule]
            if made.rule == "undone-fix":
                is_caught = any(made.made_from in finding.commits for finding in warnings)
            else:
                is_caught = any(finding.path == made.path for finding in warnings)
            if options.show and not is_caught:
                show(
                    f"missed {made.rule} {made.commit[:12]}, from {commit.oid[:12]} {made.path}: {commit.subject}",
                    findings,
                )
            yield made.rule, is_caught
        if not +wanted:
            return


def noise(project: Project, assessor: Assessor, options: argparse.Namespace) -> Iterator[Trial]:
    commits = (commit for commit, _ in real_commits(project.repository, _SEARCHED_COMMITS))
    ordinary = (commit for commit in commits if not commit.subject.lower().startswith("revert"))
    chosen = list(islice(ordinary, options.skip, options.skip + (options.count or 200)))
    assessed = assessor.assess_commits(chosen[::-1], resolve(project.repository, "HEAD"), with_findings=True)
    for commit, risk in zip(chosen, reversed(assessed), strict=True):
        findings = list(risk.assessment.findings)
        warnings = warnings_among(findings)
        if options.show and (shown := findings if options.notes else warnings):
            show(f"{Path(project.repository.work_tree or '').name} {commit.oid[:12]} {commit.subject}", shown)
        yield "any warning", bool(warnings)
        yield from ((rule, any(finding.rule == rule for finding in warnings)) for rule in options.rule)


def named(project: Project, assessor: Assessor, options: argparse.Namespace) -> Iterator[Trial]:
    repository = project.repository
    fixes: dict[str, list[str]] = {}
    with gzip.open(options.named, "rt") as stream:
        for row in csv.DictReader(stream):
            is_here = row["repo"].endswith("/" + Path(repository.work_tree or "").name.rpartition("+")[2])
            if is_here and row["how"] != "revert" and find_commit(repository, row["fix"]):
                fixes.setdefault(row["introducer"], []).append(row["fix"])
    commits = [commit for commit in read_commits(repository, sorted(fixes)) if len(commit.parents) == 1]
    random.Random(0).shuffle(commits)
    pairs = zip(commits, commit_diffs(repository, commits), strict=True)
    regressions = (commit for commit, diffs in pairs if 0 < sum(is_production(diff.path) for diff in diffs) <= 100)
    for commit in islice(regressions, options.count or 100):
        own = [fix for fix in read_commits(repository, fixes[commit.oid]) if not fix.is_merge]
        fixed = {diff.old_path for diffs in commit_diffs(repository, own) for diff in diffs}
        findings = findings_of(assessor, commit.oid)
        there = [finding for finding in findings if finding.path in fixed]
        if options.show:
            show(f"{commit.oid[:12]} {commit.subject}; fixed by {' '.join(fix.oid[:12] for fix in own)}", there)
        yield "a warning names a fixed file", bool(warnings_among(there))
        yield "a warning or note does", bool(there)


def main() -> None:
    tests = {test.__name__: test for test in (seeded, noise, named)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("test", choices=tests)
    parser.add_argument("clones", nargs="+", type=Path, help="run `jitguard links` in each first, to use a store")
    parser.add_argument("--rule", action="append", choices=RULES, help="run only this rule")
    parser.add_argument("--count", type=int, help="commits from each clone, for each measure")
    parser.add_argument("--skip", type=int, default=0, help="of the newest commits, for noise")
    parser.add_argument("--named", type=Path, help="a gzipped CSV file of repo, fix, introducer and how")
    parser.add_argument("--show", action="store_true", help="print each warning, or each seed that was missed")
    parser.add_argument("--notes", action="store_true", help="show notes too")
    options = parser.parse_args()
    options.rule = options.rule or list(RULES)
    off = FindingSettings(off=tuple(rule for rule in RULES if rule not in options.rule))  # type: ignore[misc]
    everywhere: list[Trial] = []
    for clone in options.clones:
        with Project.open(clone) as opened:
            project = opened._replace(settings=opened.settings._replace(findings=off))
            with Assessor(project) as assessor:
                trials = list(tests[options.test](project, assessor, options))
        report(clone.name, trials)
        everywhere += trials
    report("all", everywhere)


def report(name: str, trials: list[Trial]) -> None:
    totals, hits = Counter(measure for measure, _ in trials), Counter(measure for measure, hit in trials if hit)
    print(f"{name}:", "; ".join(f"{m} {hits[m]}/{n} ({hits[m] / n:.1%})" for m, n in totals.items()), flush=True)


if __name__ == "__main__":
    main()
