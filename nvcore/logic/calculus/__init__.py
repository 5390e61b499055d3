"""Lambda terms: reducing, reading, printing and inverting them."""
