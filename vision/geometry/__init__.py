"""Where squares, grids and the board's plane lie in a picture."""
