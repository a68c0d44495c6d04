"""The linkers that Kondo et al. 2022 compared."""
