"""Changes on the table to turns and questions. No pixels, no clock, no files."""
