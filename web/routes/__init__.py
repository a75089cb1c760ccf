"""One blueprint for each subject. Routes under /api are public; those under /ui serve only the page."""
