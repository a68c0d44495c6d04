"""What the options do when a user leaves something out."""

import json

import pytest


def test_export_makes_the_directory(trained):
    assert trained.jitguard("export", "ci/jitguard.json").code == 0
    assert trained.json("check", "HEAD", "--model", "ci/jitguard.json")["model"] == "trained"


@pytest.mark.parametrize("command", ["", "check", "study szz"])
def test_the_short_help_option(repo, command):
    result = repo.jitguard(*command.split(), "-h")
    assert (result.code, "Usage" in result.out) == (0, True)


def test_the_suffix_of_the_output_chooses_the_format(repo):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.commit("Edit", {"a.py": "a = 2\n"})
    repo.jitguard("dataset", "-o", "table.JSON")
    assert len(json.loads(repo.read("table.JSON"))["rows"]) == 2
    repo.jitguard("dataset", "-o", "table.json", "--format", "csv")
    assert repo.read("table.json").startswith("commit,")
    repo.jitguard("gate", "--base", "HEAD~1", "-o", "gate.sarif")
    assert json.loads(repo.read("gate.sarif"))["version"] == "2.1.0"
    repo.jitguard("gate", "--base", "HEAD~1", "-o", "gate.md")
    assert repo.read("gate.md").startswith("### jitguard gate")
