"""The computer as host: the server, TLS, pairing, its own cameras, and staying awake."""
