"""Statistics of a corpus, and the report that shows them."""
