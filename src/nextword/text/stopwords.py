"""Function words: articles, pronouns, prepositions, conjunctions and auxiliary verbs."""

from nextword.text.wordlists import LISTED_LANGUAGES, word_list


def stop_words(language: str) -> frozenset[str]:
    """Return case-folded words, or none for a language without a list."""
    return word_list(f"stop.{language}") if language in LISTED_LANGUAGES else frozenset()
