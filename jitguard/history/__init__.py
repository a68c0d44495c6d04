"""Mines each commit once, and keeps the annotation graph and the file and author histories."""
