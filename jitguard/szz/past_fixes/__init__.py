"""`history`: the fixes that were made at a place, and the commits that they were traced to."""
