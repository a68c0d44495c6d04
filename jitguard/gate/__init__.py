"""The CI gate: its verdict on a pull request, the CI platforms, and the formats."""
