"""Plays the coach against greedy players, and fits its weights."""
