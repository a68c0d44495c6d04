"""Which commits are bug fixes."""
