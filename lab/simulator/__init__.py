"""Simulates whole games as a family plays them, to test the watcher and the turn engine against the truth.

`script_writer` writes down what people do, and `mishaps` adds something that goes wrong. `camera_reports`
turns a script into the changes that a camera would report, and `game_film` turns it into frames.
"""
