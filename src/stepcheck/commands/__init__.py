"""What the subcommands of `cli.py` are made of: the terminal, the files they write, and the live preview."""
