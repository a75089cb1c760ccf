"""A game: its events, the table that they lead to, and its pad."""
