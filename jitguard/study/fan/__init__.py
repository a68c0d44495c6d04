"""`study szz`: what an SZZ variant's wrong labels cost a model (Fan et al. 2019)."""
