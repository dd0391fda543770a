"""Text to sorted n-gram counts, in stages made of jobs over partitions."""
