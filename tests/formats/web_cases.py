"""Python's answers to the cases that hold the web export's scripts to it."""

import functools

import nextword
from nextword.candidates.cursor import read_cursor
from nextword.editing.taking import edit_for
from nextword.prediction.casing import casing_at
from nextword.text.tokenizer import tokenize


@functools.cache
def plain_model():
    return nextword.train(iter(["a b"]), lang="en").model


def split_in_python(text):
    cursor = read_cursor(text, plain_model().vocabulary.index)
    return [tokenize(cursor.before), cursor.typed]


def cased_in_python(before, typed, word):
    cursor = read_cursor("", plain_model().vocabulary.index)._replace(before=before, typed=typed)
    return casing_at(cursor, plain_model())(word)


def taken_in_python(before, start, word, after):
    return edit_for(before, nextword.Suggestion(word, 1, start), after)._asdict()
