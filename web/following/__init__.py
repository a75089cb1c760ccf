"""Follows each game's table, through photos and cameras."""
