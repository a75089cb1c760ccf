"""Whole games as a family plays them, with the truth known: the test of whatever follows a game.

`script` writes what people do, `witness` tells it as a camera would, and `film` shows it.
"""
