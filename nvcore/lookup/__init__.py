"""From tokens to the rows of a table, which say what each may become."""
