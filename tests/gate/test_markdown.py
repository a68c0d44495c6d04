"""The comment and summary: what comes first, what is folded, and where the links lead."""

import json
import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from jitguard.findings.finding import Finding, cited, quoted
from jitguard.gate.formats.markdown import markdown
from jitguard.git.commits import Author, Commit
from jitguard.review.hosts import Host
from tests.findings.shop import FAULTY, with_fix
from tests.gate.test_formats import ODD_PATH, ODD_TEXTS, assert_valid_sarif, verdict_quoting
from tests.pull_requests import RISKY, branch

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
GITHUB = {"GITHUB_SERVER_URL": "https://git.example.com", "GITHUB_REPOSITORY": "team/app"}
GITLAB = {"CI_PROJECT_URL": "https://example.com/fork/app", "CI_MERGE_REQUEST_PROJECT_URL": "https://example.com/t/app"}
AWKWARD = [*ODD_TEXTS, ODD_PATH, "a](x) b)", "x` @team `y", 'say "hi" @team "', "``", "$`a`$", "aaaaaaa #1 GH-2 !3"]


def inline(text):
    return [child for token in PARSER.parse(text) for child in token.children or ()]


def addresses(text):
    return [token.attrs["href"] for token in inline(text) if token.type == "link_open"]


def verdict_with_findings(text, count=1):
    fix = Commit("a" * 40, (), Author("", "", 0), 0, text.replace("\n", " "))
    message = f"undoes {cited(fix)}, which wrote {quoted(text.encode())} in {text}"
    findings = [Finding("warning", text, 3, message, (fix.oid,), "undone-fix", text)] * count
    verdict = verdict_quoting(text, count)
    assessment = verdict.assessment._replace(findings=findings, dismissed=findings)
    return verdict._replace(assessment=assessment, host=Host("github", "https://host/t/app"), functions={text: text})


@pytest.mark.parametrize(
    ("variables", "remote", "pages"),
    [
        (GITHUB, "https://github.com/not/this", "https://git.example.com/team/app"),
        (GITLAB, "https://github.com/not/this", "https://example.com/t/app/-"),
        ({}, "git@github.com:team/app.git", "https://github.com/team/app"),
    ],
)
def test_findings_lead_and_everything_links_to_the_host(repo, variables, remote, pages):
    repo.git("remote", "add", "origin", remote)
    fix = with_fix(repo, "src/my auth.py")
    branch(repo, RISKY | {"src/my auth.py": FAULTY, "src/app.py": None})
    base, head = repo.git("rev-parse", "main", "topic").split()
    text = repo.jitguard("gate", "--base", "main", "--format", "markdown", **variables).out
    heading, first, *_ = text.split("\n\n")
    assert re.fullmatch(r"### jitguard gate: failed, \d warnings?", heading) and "in `check_token`, undoes" in first
    assert addresses(first)[:2] == [f"{pages}/blob/{head}/src/my%20auth.py#L3", f"{pages}/commit/{fix}"]
    assert re.search(rf"/blob/{head}/src/big0.py#L\d+\) in `job0_\d`", text)
    assert {f"{pages}/blob/{base}/src/app.py", f"{pages}/commit/{head}"} <= set(addresses(text))


def test_an_unknown_host_gets_no_links(repo):
    repo.git("remote", "add", "origin", "https://example.com/team/app.git")
    branch(repo, RISKY)
    assert addresses(repo.jitguard("gate", "--base", "main", "--format", "markdown").out) == []


def test_a_long_path_is_shortened_only_where_a_link_keeps_it():
    path = "server/src/main/java/org/example/server/quorum/election/Leader.java"
    linked = verdict_with_findings(path)
    assert "[`.../example/server/quorum/election/Leader.java:3`]" in markdown(linked)
    assert f"`{path}:3`" in markdown(linked._replace(host=None))


def test_a_line_of_a_rendered_file_is_linked_in_its_plain_text():
    assert Host("github", "https://host/a").file("c", "README.md", 3) == "https://host/a/blob/c/README.md?plain=1#L3"


@pytest.mark.parametrize("text", AWKWARD)
def test_quoted_code_paths_and_subjects_stay_text(text):
    page = markdown(verdict_with_findings(text))
    plain = markdown(verdict_with_findings("plain"))
    assert [token.type for token in PARSER.parse(page)] == [token.type for token in PARSER.parse(plain)]
    markup = (
        [t.type for t in inline(one) if t.type not in ("text", "code_inline", "link_open", "link_close")]
        for one in (page, plain)
    )
    assert next(markup) == next(markup)
    prose = " ".join(token.content for token in inline(page) if token.type == "text")
    assert not re.search(r"[@#$<&!`\[\]]|example|smile|/close|GH-", prose)
    allowed = rf"https://host/t/app/(commit/[abcd]{{40}}|blob/c{{40}}/{re.escape(text)}(#L\d)?)"
    assert all(re.fullmatch(allowed, unquote(address)) for address in addresses(page))


@pytest.mark.parametrize("text", ["src/app.py", "界" * 300])
def test_a_huge_change_fits_one_screen_and_one_comment(text):
    page = markdown(verdict_with_findings(text, count=300))
    unfolded = re.sub(r"(?s)</summary>.*?</details>", "", page)
    assert len(list(filter(None, unfolded.split("\n")))) <= 22 and len(page.encode()) < 65_536


def test_a_coverage_report_is_read(repo):
    gate = branch(repo, RISKY)
    repo.write({"lcov.info": "SF:src/big0.py\nDA:1,1\nDA:2,0\nDA:3,0\nDA:4,0\nend_of_record\n"})
    findings = gate("--coverage", "lcov.info")["findings"]
    assert ("untested", "src/big0.py", 2) in [(f["rule"], f["path"], f["line"]) for f in findings]
    missing = repo.jitguard("gate", "--base", "main", "--coverage", "none.info")
    assert missing.code == 2 and "none.info" in missing.err


def test_every_format_keeps_a_findings_text(repo):
    code = '    log("{0} [a](1) ::error::x ##[error]y %0A", claims.subject, claims.scope, user.name)\n'
    with_fix(repo, ODD_PATH, after=FAULTY.replace("    user = ", f"{code}    user = "), message=f"Fix {ODD_TEXTS[0]}")
    branch(repo, {ODD_PATH: FAULTY})
    results = {
        name: repo.jitguard("gate", "--base", "main", "--format", name)
        for name in ("text", "json", "markdown", "github", "sarif", "gitlab")
    }
    for result in results.values():
        assert "undone-fix" in result.out
        assert not re.search(r"[\x00-\x09\x0b-\x1f]|##\[|(?m:^\s*::error::)", result.out + result.err)
    sarif = json.loads(results["sarif"].out)
    assert_valid_sarif(sarif)
    assert r"{{0}} \[a\](1)" in sarif["runs"][0]["results"][0]["message"]["text"]
    assert re.search(r"(?m)^::warning file=.*undone-fix::.*%250A", results["github"].out)
