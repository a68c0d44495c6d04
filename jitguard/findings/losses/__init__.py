"""The parse behind `removed-guard` and `weakened-test`: what a function or a test had, and has no more."""
