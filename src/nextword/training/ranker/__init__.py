"""Fitting the ranker: word vectors from the corpus, then a network on lines set aside from it."""
