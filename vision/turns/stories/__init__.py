"""The ways to tell the open turns, and how likely each is."""
