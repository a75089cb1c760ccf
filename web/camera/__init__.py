"""Connects cameras, in a browser or on the server, to the games that they watch."""
