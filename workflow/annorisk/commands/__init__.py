"""The subcommands of `annorisk`."""
