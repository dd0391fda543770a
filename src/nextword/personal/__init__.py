"""The user's own words and phrases: what is learned from a text, and the file that keeps it."""
