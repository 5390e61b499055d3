"""What nvstream reads and writes: documents, tokenizer output, tables and exports."""
