"""File kinds, languages, cosmetic edits and refactorings."""
