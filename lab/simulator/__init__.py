"""Whole games as a family plays them, with the truth known: the test of whatever follows a game.

`script` writes what people do, and `mishaps` adds something that goes wrong. `witness` tells a script
as a camera would, and `film` shows it.
"""
