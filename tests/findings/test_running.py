"""Findings in every interface, and the settings that govern them."""

import json
from typing import get_args

import pytest

from jitguard import api
from jitguard.findings.rules import RULES
from jitguard.settings import RuleName
from tests.findings.shop import FAULTY, FIXED, found, with_fix
from tests.repos import allow_a_slow_hook

ACCEPTED = FAULTY.replace("    user = ", "    # jitguard: accept undone-fix, as the proxy checks this now\n    user = ")
ALONE = "[findings]\noff = ['removed-guard', 'repeated-bug']\n"


def pull_request(repo, files, settings=""):
    with_fix(repo)
    repo.commit("Configure", {"jitguard.toml": ALONE + settings})
    repo.git("switch", "--quiet", "-c", "topic")
    repo.commit("Simplify", files)
    return lambda *arguments: repo.jitguard("gate", "--base", "main", *arguments)


def test_the_settings_know_every_rule():
    assert set(get_args(RuleName)) == set(RULES)


def test_the_hook_warns_and_blocks_only_when_told_to(repo):
    with_fix(repo)
    allow_a_slow_hook(repo)
    repo.stage({"auth.py": FAULTY})
    said = repo.spawn("hook")
    assert said.code == 0 and "warning" in said.out.splitlines()[0] and "undone-fix  auth.py:3" in said.out
    repo.write({"jitguard.toml": repo.read("jitguard.toml") + "block_on = 'undone-fix'\n"})
    said = repo.spawn("hook")
    assert said.code == 1 and "hook.block_on names undone-fix" in said.out


def test_check_rank_the_gate_and_the_api_agree(repo):
    gate = pull_request(repo, {"auth.py": FAULTY})
    expected = repo.json("check", "HEAD")["findings"]
    assert [finding["rule"] for finding in expected] == ["undone-fix"]
    assert repo.json("rank", "main..topic")["commits"][0]["findings"] == expected
    assert json.loads(gate("--format", "json").out)["findings"] == api.assess(repo.path, "HEAD")["findings"] == expected


@pytest.mark.parametrize("name", ["text", "json", "markdown", "github", "sarif", "gitlab"])
def test_every_format_has_the_finding_and_passes(repo, name):
    result = pull_request(repo, {"auth.py": FAULTY})("--format", name)
    assert result.code == 0 and "undone-fix" in result.out and "reject expired tokens" in result.out


def test_a_fingerprint_survives_a_rebase(repo):
    gate = pull_request(repo, {"auth.py": FAULTY})
    before = json.loads(gate("--format", "gitlab").out)[0]
    repo.git("switch", "--quiet", "main")
    repo.commit("Describe", {"auth.py": '"""Tokens."""\n\n\n' + FIXED})
    repo.git("rebase", "--quiet", "main", "topic")
    after = json.loads(gate("--format", "gitlab").out)[0]
    assert before["fingerprint"] == after["fingerprint"] and before["location"] != after["location"]


@pytest.mark.parametrize(
    "files",
    [
        {"auth.py": FAULTY},
        {"auth.py": ACCEPTED},
        {"auth.py": FAULTY, "jitguard.toml": "[findings]\noff = 'undone-fix'"},
    ],
    ids=["plain", "dismissed", "switched off"],
)
def test_a_pull_request_cannot_silence_its_own_gate(repo, files):
    gate = pull_request(repo, files, "[gate]\nfail_on = ['undone-fix']\n")
    assert gate().code == 1 and "`gate.fail_on` names undone-fix" in gate().out
    assert gate("--label", "accept-risk").code == 0


def test_a_comment_accepts_a_finding_which_is_then_listed(repo):
    gate = pull_request(repo, {"auth.py": ACCEPTED})
    result = repo.json("check", "HEAD")
    assert (result["findings"], [finding["rule"] for finding in result["dismissed"]]) == ([], ["undone-fix"])
    assert "accepted: undone-fix at auth.py:4" in gate().out


def test_a_rule_can_be_switched_off_by_its_right_name(repo):
    with_fix(repo)
    assert found(repo, "undone-fix", {"auth.py": FAULTY, "jitguard.toml": "[findings]\noff = ['Undone_Fix']"}) == []
    repo.write({"jitguard.toml": "[findings]\noff = ['undone']"})
    result = repo.jitguard("check")
    assert result.code == 2 and "findings.off must be one of undone-fix" in result.err


def test_a_shallow_clone_says_which_rules_lack_history(repo, tmp_path):
    with_fix(repo)
    clone = repo.clone(tmp_path / "shallow", "--depth=1")
    clone.stage({"auth.py": FAULTY})
    assert any("shallow" in note and "undone-fix" in note for note in clone.json("check")["notes"])
