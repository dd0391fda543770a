"""Where words come from: the cursor, each source of candidates, and the words that are allowed."""
