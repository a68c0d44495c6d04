import json

CODE = "def total(items):\n    return sum(items)\n"


def test_only_a_change_of_production_code_fixes_a_bug(repo):
    repo.commit("Start", {"src/a.py": CODE})
    repo.commit("Fix the total", {"tests/test_a.py": "assert total([]) == 0\n", "README.md": "Totals\n"})
    repo.commit("Fix the total", {"src/a.py": "# Sums.\n" + CODE})
    fix = repo.commit("Fix the total", {"src/b.py": "x = 2\n"})
    assert [link["commit"] for link in repo.json("links")["links"]] == [fix]


def test_whoever_writes_code_counts_and_upkeep_by_programs_does_not(repo):
    coders = [
        "copilot-swe-agent[bot] <agent@example.com>",
        "github-actions[bot] <actions@example.com>",
        "Tester Le Bot <bot@example.com>",
        "Tester <tester@renovate.example.com>",
    ]
    upkeep = {
        "dependabot[bot] <a@example.com>": "Fix the total",
        "Renovate Bot <b@example.com>": "Fix the total",
        "shop-release[bot] <c@example.com>": "chore(release): 1.2.3",
        "Shop Bot <d@example.com>": "fix: update the client to 1.2.3",
        "Jenkins <e@example.com>": "Prepare for next development iteration",
    }
    start = repo.commit("Start", {"src/a.py": CODE})
    fixes = [repo.commit("Fix the total", {"src/b.py": f"x = {n}\n"}, author=who) for n, who in enumerate(coders)]
    for n, (who, subject) in enumerate(upkeep.items()):
        repo.commit(subject, {"src/version.py": f"version = {n}\n"}, author=who)
    repo.commit("Weekly run", {"package.json": "{}\n"}, author="shop-tools[bot] <f@example.com>")
    assert [link["commit"] for link in repo.json("links")["links"]] == fixes
    rows = map(json.loads, repo.jitguard("dataset", "--format", "jsonl").out.splitlines())
    assert [row["commit"] for row in rows] == [start, *fixes]
