"""Makes the shipped model from rendered scenes. Needs the `train` extra."""
