import json
import random
from datetime import UTC, datetime

import pytest

from jitguard import api
from jitguard.study.results import grouped
from tests.repos import DAY, branchy_function


def build_tracked_history(repo, commits):
    """Every third commit fixes a long function, and its issue is resolved two minutes later."""
    chance, modules, broken, issues, stream = random.Random(0), dict.fromkeys("abcdef", ""), [], [], ""
    for number in range(commits):
        if number % 3 == 2 and broken:
            module, name = broken.pop(0)
            modules[module] = modules[module].replace(f"{name}_start(", f"{name}_begin(")
            message = f"APP-{number}: wrong total in {name}"
            created, resolved = (datetime.fromtimestamp(repo.now + s, UTC).isoformat() for s in (-5 * DAY, 120))
            issues.append(
                {"key": f"APP-{number}", "type": "Bug", "resolution": "Fixed", "created": created, "resolved": resolved}
                | {"summary": "Wrong total", "description": f"The total of {name} is wrong"}
            )
        else:
            module, name, branches = chance.choice("abcdef"), f"step{number}", chance.choice([0, 1, 9])
            modules[module] += branchy_function(name, branches)
            message = f"Add {name}"
            broken += [(module, name)] * (branches == 9)
        stream += (
            f"commit refs/heads/main\ncommitter dev <dev@example.com> {repo.now} +0000\n"
            f"data {len(message)}\n{message}\n"
            f"M 644 inline {module}.py\ndata {len(modules[module])}\n{modules[module]}\n"
        )
        repo.now += 2 * DAY
    repo.git("fast-import", "--quiet", stdin=stream.encode())
    repo.write({"issues.jsonl": "\n".join(map(json.dumps, issues))})
    return len(issues)


STUDY = ("study", "links", "--issues", "issues.jsonl")


def test_a_linker_that_recovers_every_link_restores_the_prediction(repo):
    fixes = build_tracked_history(repo, 330)
    options = (*STUDY, "--linker", "ke", "--linker", "KE+tf", "--delete", 50, "--prediction-repetitions", 1)
    result = repo.json(*options)
    assert (result["commits"], result["fixes"], result["notes"]) == (330, fixes, [])
    alone, timed = result["recovery"]
    assert (alone["precision"], alone["recovery_rate"], alone["f1_rank"]) == (1, 0, 2)
    assert alone["recall"] == pytest.approx(0.5, abs=0.01)
    assert (timed["linker"], timed["f1"], timed["recovery_rate"], timed["f1_rank"]) == ("ke+tf", 1, 1, 1)
    assert result["all_links"][0]["value"] > 0.8
    distances = grouped(result["prediction"], "linker")
    assert [row["difference"] for row in distances["ke+tf",]] == [0] * 14
    assert any(row["difference"] and row["rank"] == 2 for row in distances["ke",])

    assert repo.json(*options) == result
    assert "ke+tf   1.000  (1)" in repo.jitguard(*options).out
    assert "| 50% | ke+tf | 0.000" in repo.jitguard(*options, "--format", "markdown").out
    assert "\nprediction,50,ke+tf," in repo.jitguard(*options, "--format", "csv").out
    assert repo.jitguard(*options, "--format", "html").out.count("<svg") == 4


def test_a_short_history_gets_every_linker_and_says_why_it_has_no_prediction(repo):
    build_tracked_history(repo, 90)
    result = repo.jitguard(*STUDY, "--repetitions", 1, "--delete", 10, "--delete", 40, "--format", "json")
    document = json.loads(result.out)
    assert len(document["recovery"]) == 2 * (10 + 32 + 1)
    assert document["prediction"] == []
    assert "two years or more" in result.err


def test_issues_label_the_history_for_the_api_and_the_other_study(repo):
    fixes = build_tracked_history(repo, 150)
    repo.write({"jitguard.toml": '[links]\nlinker = "ke"\n'})
    rows = api.label(repo.path, issues=repo.path / "issues.jsonl")
    assert sum(row["fix"] for row in rows) == fixes
    result = repo.json("study", "szz", "--issues", "issues.jsonl", "--bootstraps", 1)
    assert result["disagreement"][-1]["buggy"] == sum(row["buggy"] for row in rows) > 10
    assert "needs the project's issues" in repo.jitguard("study", "links").err


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--linker", "xx"), "unknown linker 'xx'"), (("--rev", "HEAD~50"), "commits name a fixed bug")],
)
def test_bad_input_is_named(repo, options, message):
    build_tracked_history(repo, 60)
    result = repo.jitguard(*STUDY, *options)
    assert (result.code, message in result.err) == (2, True)
