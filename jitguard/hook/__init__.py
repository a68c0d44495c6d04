"""Installing and running the git hooks."""
