"""`jitguard mcp`, through the package's own client over stdio, and the hook recipe of the docs."""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

from tests.findings.shop import FAULTY, FIXED, with_fix

DOCS = Path(__file__).parent.parent / "docs" / "agents.md"


def in_session(folder, talk):
    async def session():
        arguments = ["-P", "-m", "jitguard", "-C", str(folder), "mcp"]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            await talk(client)

    asyncio.run(session())


def test_the_tools_answer_for_the_repository_as_it_is_now(repo):
    fix = with_fix(repo, "src/auth.py")
    start = repo.git("rev-parse", "HEAD^")

    async def talk(client):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            assert json.loads(result.content[0].text) == result.structured_content
            return result.structured_content

        async def refusal(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            return result.content[0].text

        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["check_change", "bug_history", "blame_fix", "rank_commits"]
        assert all(tool.annotations.read_only_hint for tool in tools)

        assert "no file or folder gone.py" in await refusal("bug_history", path="gone.py")
        assert "past the end" in await refusal("bug_history", path="src/auth.py:99")
        assert "outside this repository" in await refusal("bug_history", path=str(repo.path.parent / "gitconfig"))
        assert "outside this repository" in await refusal("check_change", paths=["../other"])
        assert "unknown revision" in await refusal("check_change", revision="v9")
        assert "unknown revision" in await refusal("blame_fix", revision="v9")
        assert "not a range" in await refusal("rank_commits", range="HEAD")

        assert (await call("check_change"))["status"] == "skipped"
        assert [found["commit"] for found in (await call("bug_history", path="src/auth.py:3"))["fixes"]] == [fix]
        assert [found["commit"] for found in (await call("blame_fix", revision=fix))["introducers"]] == [start]

        repo.write({"src/auth.py": FIXED.replace("expires <", "expires <=")})
        (introducer,) = (await call("blame_fix"))["introducers"]
        assert introducer["fixes_line"] == f'Fixes: {fix[:12]} ("Fix: reject expired tokens")'

        repo.write({"src/auth.py": FAULTY})
        checked = await call("check_change")
        assert next(iter(checked)) == "findings"
        assert (checked["findings"][0]["rule"], checked["findings"][0]["commits"]) == ("undone-fix", [fix])

        undoing = repo.commit("Simplify")
        assert [found["commit"] for found in (await call("rank_commits", range=f"{start}.."))["commits"]] == [
            undoing,
            fix,
        ]

    in_session(repo.path / "src", talk)


def test_without_the_package_it_says_how_to_install_it(repo):
    script = "import sys; sys.modules['mcp'] = None; from jitguard.__main__ import main; main()"
    result = repo.process(sys.executable, "-P", "-c", script, "mcp")
    assert (result.code, result.out) == (2, "")
    assert "[mcp]" in result.err


def test_the_stop_hook_of_the_docs_hands_over_warnings_once(repo):
    (script,) = re.findall(r"(?s)```python\n(.*?)```", DOCS.read_text())
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])

    def stop(is_second_time):
        event = json.dumps({"stop_hook_active": is_second_time}).encode()
        result = repo.process(sys.executable, "-P", "-c", script, stdin=event, PATH=path)
        assert result.code == 0, result.err
        return result.out

    with_fix(repo)
    assert stop(False) == ""
    repo.write({"auth.py": FAULTY})
    answer = json.loads(stop(False))
    assert answer["decision"] == "block" and "auth.py:3" in answer["reason"]
    assert stop(True) == ""
