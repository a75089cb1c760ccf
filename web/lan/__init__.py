"""Serving the home network: HTTPS, and only for paired devices."""
