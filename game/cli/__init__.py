"""The command line: one module per command, each with `run_command(args)`."""
