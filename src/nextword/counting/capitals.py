"""Counting `STRASSE` as `Straße`, `ΟΔΟΣ` as `οδός` and `Işık` as `ışık`: capitals lose letters."""

import numpy as np

from nextword.model.key_index import loosely_spelled
from nextword.text.case import DEFAULT, TURKIC
from nextword.text.characters import fold
from nextword.text.strings import Ids, Strings


def join_capitals(forms: Strings, words: Strings, word_of_form: Ids) -> Ids:
    """Return `word_of_form`, without the words that only ever look like another's capitals."""
    marked = loosely_spelled(words)
    if not len(marked):
        return word_of_form
    spelled = words.take(marked).tolist()
    owners = {
        cased: owner
        for owner, word in zip(marked.tolist(), spelled, strict=True)
        for rules in ((DEFAULT, TURKIC) if "ı" in word else (DEFAULT,))
        for cased in (rules.upper(word), rules.capitalise(word))
        if fold(cased) != word
    }
    # The numbers of strings that are among the forms are their places there.
    both = Strings.from_lines(np.concatenate((forms.text, Strings.of(owners).text)))
    places = both.distinct()[1][forms.size :]
    is_form = places < forms.size
    owner_of_form = np.full(forms.size, -1)
    owner_of_form[places[is_form]] = np.fromiter(owners.values(), np.int64)[is_form]
    stands_alone = np.zeros(words.size, np.bool_)
    stands_alone[word_of_form[owner_of_form < 0]] = True
    moves = ~stands_alone[word_of_form] & stands_alone[owner_of_form]
    return np.where(moves, owner_of_form, word_of_form).astype(np.uint32)
