"""One user's words: what a text teaches, the file that keeps it, and how it is mixed in."""
