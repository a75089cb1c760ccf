"""One picture to its tiles."""
