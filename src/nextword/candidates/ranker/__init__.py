"""The learned ranker, which reorders the n-gram model's best words by what n-grams cannot see."""
