"""Draws tables with tiles on them: all that the model learns from, and the sample game.

Lengths are in tile widths: x to the right, y toward the viewer, z up. Colours are BGR, 0 to 255.
"""
