"""From words to a chart of meanings."""
