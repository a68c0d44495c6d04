"""`study links`: which linker makes up for missing issue links (Kondo et al. 2022)."""
