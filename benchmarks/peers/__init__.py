"""The programs that nvstream is measured beside, each run as its own process."""
