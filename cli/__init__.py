"""The `qwirkle` command."""
