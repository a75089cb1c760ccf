"""A picture's tiles to the cells of the known board."""
