"""Training on top of a base model: one set of n-grams that mixes the base's with the text's own."""
