"""The spelling of a term on its own: a word, a compound, or a variant that was learned."""
