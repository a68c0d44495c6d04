"""Fetching issues from a tracker's API, with one module for each tracker."""
