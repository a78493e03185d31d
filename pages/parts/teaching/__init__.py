"""The server's side of an instructor's own course."""
