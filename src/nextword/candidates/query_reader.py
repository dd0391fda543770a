"""Reading the cursor in a search box, where numbers and web addresses are words."""

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.candidates.reader import Reader
from nextword.text.characters import encode, fold
from nextword.text.tokenizer import NUMBER, URL, token_spans


class QueryReader(Reader):
    def read(self, text: str) -> Cursor:
        """Each line is a query of its own."""
        cursor = super().read(text.rpartition("\n")[2])
        if not cursor.typed:
            cursor = cursor._replace(first_id=self._vocabulary.span("0")[0])
        places = np.flatnonzero((cursor.history == NUMBER) | (cursor.history == URL))
        if not len(places):
            return cursor
        folded, history = encode(fold(cursor.before)), cursor.history.copy()
        spans = token_spans(np.frombuffer(folded, np.uint8)).tolist()
        written = [folded[start:stop] for kind, start, stop in spans if kind in (NUMBER, URL)]
        for place, token in zip(places[::-1], reversed(written), strict=False):
            history[place] = self._vocabulary.find(token.decode(errors="replace"))
        return cursor._replace(history=history)
