"""The page and the HTTP interface, and the games that they keep."""
