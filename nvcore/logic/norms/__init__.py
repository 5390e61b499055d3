"""What a form says about duties, bans and permissions."""
