"""Decodes photos and video, and makes the pictures that are shown or kept."""
