"""Looking back on a game: what its tiles could have scored, and puzzles made from its turns."""
