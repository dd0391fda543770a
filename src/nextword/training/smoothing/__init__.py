"""From counts to probabilities: a file for each method, and what the methods share."""
