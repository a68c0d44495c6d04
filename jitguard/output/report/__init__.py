"""The HTML report: one module for each group of questions that it answers."""
