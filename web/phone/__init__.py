"""A browser as the app's host. This runs in Pyodide; `shell/` holds the scripts around it."""
