"""One module per command, each with a click command named `command`.

Heavy imports belong inside the functions, because `--help` loads every module here.
"""
