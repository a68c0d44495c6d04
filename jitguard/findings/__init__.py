"""Findings: exact statements about a change, each of which a reader can check in seconds. A rule is one file."""
