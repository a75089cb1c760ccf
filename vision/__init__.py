"""Pictures in, tiles and moves out."""
