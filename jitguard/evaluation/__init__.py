"""Measures, validation schemes and statistics."""
