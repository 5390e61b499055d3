"""How the user's own text spells its words: a survey of it, and the rules that follow it."""
