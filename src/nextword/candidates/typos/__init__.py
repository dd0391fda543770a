"""Reading past slips, in the word being typed and in the words before it."""
