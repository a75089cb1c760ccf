"""What the table is told and asked."""
