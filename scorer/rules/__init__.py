"""What is legal and what it scores, on a board alone."""
