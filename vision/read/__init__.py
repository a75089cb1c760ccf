"""Finds the tiles in one picture, and names their colours and shapes."""
