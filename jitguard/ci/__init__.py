"""The CI platforms: which pull request a job is for, and commenting on it."""
