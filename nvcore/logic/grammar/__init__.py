"""What a model is made of: categories, entries, rules and features."""
