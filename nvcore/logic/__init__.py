"""NL2KR: learns from examples to translate sentences into a formal language. See docs/logic.md."""
