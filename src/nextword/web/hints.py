"""What the page says about a model: its language, what it ignores, and phrases to try."""

from nextword.prediction.phrases import continuation_tree
from nextword.prediction.predictor import Predictor
from nextword.text import language_names
from nextword.text.offensive import has_offensive_list

_EXAMPLES = {
    "de": ["Vielen Dank für ", "Ich freue mich ", "Guten Mor"],
    "en": ["Thank you so ", "At the end of ", "I am looking forw", "Let me "],
    "fi": ["Hyvää ", "En ole ", "Kiitos pal"],
    "ru": ["Спасибо за ", "Я не ", "Потому ч"],
}
_DROPPED = {
    "drop_punctuation": "punctuation",
    "drop_numbers": "numbers",
    "drop_urls": "addresses",
    "drop_profanity": "profanity",
    "drop_stop_words": "stop words",
    "min_word_length": "short words",
    "dictionary": "words outside its dictionary",
}


def language_name(predictor: Predictor) -> str:
    return language_names.language_name(predictor.model.language)


def hint(predictor: Predictor) -> str:
    language = language_name(predictor)
    cleaning = predictor.model.settings.get("cleaning", {})
    ignored = ["capitals", *(name for option, name in _DROPPED.items() if option in cleaning)]
    withheld = ["numbers", "addresses", "punctuation"]
    caveat = ""
    if predictor.word_filter.withholds_offensive:
        if has_offensive_list(predictor.model.language):
            withheld.append("offensive words")
        else:
            caveat = f" It has no list of offensive words for {language or 'an unknown language'}."
    return (
        f"{f'Type in {language}. ' if language else ''}The model ignores {_list(ignored, 'and')} "
        f"when it reads, and never suggests {_list(withheld, 'or')}.{caveat}"
    )


def examples(predictor: Predictor) -> list[str]:
    """Return phrases in the model's language, or else the likeliest openings of its own lines."""
    if predictor.model.language in _EXAMPLES:
        return _EXAMPLES[predictor.model.language]
    suggest = predictor.without_neural().suggest
    openings = continuation_tree(suggest, "", suggest("", 3), widths=[1])
    return ["".join(f"{part.word} " for part in [first, *first.branches]) for first in openings]


def _list(names: list[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
