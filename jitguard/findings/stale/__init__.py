"""The parts of the rule `stale-reference`: what a change removes, and what still refers to it."""
