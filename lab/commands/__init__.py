"""The subcommands of `qwirkle` that belong to the lab."""
