"""From pairs of a sentence and its form to a model."""
