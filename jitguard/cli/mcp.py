"""`mcp`."""

from importlib.util import find_spec

from jitguard.errors import JitguardError


def mcp() -> None:
    """Serve read-only tools to a coding agent, over stdio."""
    if find_spec("mcp") is None or find_spec("mcp.server.mcpserver") is None:
        raise JitguardError(
            "`jitguard mcp` needs version 2 of the mcp package",
            "In jitguard's clone, run `pip install '.[mcp]'`, or with pipx `pipx install --force '.[mcp]'`.",
        )
    from jitguard.mcp import serve

    serve()
