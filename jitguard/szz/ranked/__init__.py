"""Ranked SZZ: many candidates for a fix's introducer, and a learned choice among them."""
