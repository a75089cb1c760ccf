"""Everything that a family has, on its way out of one copy of the program and into another."""
