"""Which commits introduced what a fix repaired."""
