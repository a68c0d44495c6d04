"""The default linker, for commits that name no issue. Users know it as `ranker`."""
