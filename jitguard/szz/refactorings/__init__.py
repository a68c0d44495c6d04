"""The refactorings that RA-SZZ steps over."""
