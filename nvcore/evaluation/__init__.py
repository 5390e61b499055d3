"""The experiments of Kojima et al. (2010), on any table of labelled pairs."""
