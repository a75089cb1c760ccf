"""The score pad in the browser, and the server behind it."""
