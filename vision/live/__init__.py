"""Follows a game from the frames of a camera or a video."""
