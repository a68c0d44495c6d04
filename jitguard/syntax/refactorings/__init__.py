"""Refactorings between two versions of some files, and the old lines that their new lines carry."""
