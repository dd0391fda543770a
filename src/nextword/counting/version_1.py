"""Reading the forms of a version 1 count file, whose rows have `Maßen` and `Massen` as one word."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from nextword.text.characters import fold
from nextword.text.strings import Strings


def merged_forms(forms: Strings, counts: NDArray[np.int64]) -> dict[str, str]:
    """Return the forms that were counted as another word, and that word's commonest form."""
    written = forms.tolist()
    groups = defaultdict(list)
    for place in np.argsort(-counts, kind="stable").tolist():
        key = fold(written[place].casefold()).replace("\u200c", "").replace("\u200d", "")
        groups[key].append(written[place])
    return {
        form: usual
        for usual, *others in groups.values()
        for form in others
        if fold(form) != fold(usual)
    }


def replace_forms(forms: Strings, merged: dict[str, str]) -> Strings:
    return Strings.of(merged.get(form, form) for form in forms.tolist()) if merged else forms
