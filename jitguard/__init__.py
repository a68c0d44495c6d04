"""jitguard learns from a repository's own bugs how risky a change is, and where to look first."""

__version__ = "0.1.0"
