"""Pure functions of a change and the history before it."""
