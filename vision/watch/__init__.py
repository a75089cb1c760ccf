"""A camera's frames to what landed, what left, and who moved it."""
