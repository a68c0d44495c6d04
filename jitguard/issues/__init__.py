"""Trackers and export files, read into one issue type."""
