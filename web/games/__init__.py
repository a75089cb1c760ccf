"""The games: the one door for changes, the store behind it, and news for open pages."""
