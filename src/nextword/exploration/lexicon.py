"""The vocabulary of a corpus, with each word's count in each part and what kind of word it is."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nextword.counting.spread import count_uses
from nextword.counting.vocabulary import VocabularyLimits, build_vocabulary
from nextword.execution.workspace import Workspace
from nextword.exploration.frequencies import Counts
from nextword.exploration.survey import Survey
from nextword.kernels import kernel
from nextword.text.characters import encode, fold, tidy
from nextword.text.codes import SECRET
from nextword.text.misspellings import find_corrections
from nextword.text.offensive import are_offensive, has_offensive_phrase, is_offensive
from nextword.text.secrets import find_details, find_secrets, replace_spans
from nextword.text.stemming import stemmer_for
from nextword.text.strings import Ids, Positions, Strings
from nextword.text.tokenizer import WORD, next_token, token_spans

Flags = NDArray[np.bool_]

HIDDEN = "•••"
"""Stands for a secret or a personal detail."""

_EXCERPT_LENGTH = 160
# The memory that the report goes on to take: to tell languages and draw, and for each word.
_LIBRARY_BYTES, _WORD_BYTES = 170_000_000, 600


class CorpusLexicon:
    def __init__(
        self,
        survey: Survey,
        language: str,
        stop_words: frozenset[str],
        workspace: Workspace,
        *,
        mask_profanity: bool,
    ) -> None:
        # Secrets are counted as any word is, and hidden wherever words are written.
        limits = VocabularyLimits(keep_secrets=True)
        self.vocabulary = build_vocabulary(survey.shards, limits, workspace)
        size = self.vocabulary.words.size
        workspace.require(
            _LIBRARY_BYTES + _WORD_BYTES * size, f"A report on {size:,} distinct words"
        )
        self.language = language
        self._shards = survey.shards
        self._masks = mask_profanity
        self.words = self.vocabulary.words.tolist()
        """Folded, as they are matched."""
        self.is_secret = self.vocabulary.is_secret
        self.written = self.words
        """In small letters, which unlike folding leaves `weiß` as it is."""
        for word in np.flatnonzero(self.is_secret).tolist():
            self.written[word] = HIDDEN
        self.is_word = _are_words(self.vocabulary.words)
        """False for punctuation and for the markers of numbers, addresses and line ends."""
        self.has_stop_words = bool(stop_words)
        self.is_content = self.is_word & np.array(
            [word.casefold() not in stop_words for word in self.words]
        )
        is_letter = np.array([len(word) == 1 for word in self.words])
        self.is_topical = self.is_content & ~is_letter & ~self.is_secret
        """Content words but for secrets, and for single letters, as from `p.m.` or `U.S.`."""
        self.is_offensive = are_offensive(self.vocabulary.words, language)

        self.token_counts: Counts = np.zeros((len(survey.lines) + 1, len(self.words)), np.int64)
        """A row for each part, and a last for all."""
        renumberings = self.vocabulary.renumberings
        for shard, ids, part in zip(survey.shards, renumberings, survey.part_of_shard, strict=True):
            np.add.at(self.token_counts[part], ids.words[:], count_uses(shard.uses[:]))
        self.token_counts[-1] = self.vocabulary.counts
        self.counts: Counts = self.token_counts * self.is_word

    def bytes_to_scan(self, index: int) -> int:
        return self._shards[index].bytes_to_scan + 16 * len(self.words)

    def ids_in_shard(self, index: int) -> Ids:
        return self.vocabulary.renumberings[index].apply(self._shards[index].tokens[:])

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def stems(self) -> tuple[list[str], Ids] | None:
        """The distinct stems and the position of each word's, if Snowball knows the language."""
        if (stemmer := stemmer_for(self.language)) is None:
            return None
        stems, stem_of_word = Strings.of(stemmer.stemWords(self.words)).distinct()
        return stems.tolist(), stem_of_word

    @cached_property
    def corrections(self) -> Positions:
        """For each word, the id of the word that it is a likely slip for, or else its own."""
        # A correction would give a secret away.
        ids = np.flatnonzero(self.is_word & ~self.is_secret)
        spellings = self.vocabulary.spellings.take(ids).tolist()
        counts = dict(zip(spellings, self.counts[-1, ids].tolist(), strict=True))
        corrected = np.arange(len(self.words))
        for wrong, right in find_corrections(counts).items():
            # Folding a tidied spelling can reorder rare accents.
            if wrong in self.ids and fold(right) in self.ids:
                corrected[self.ids[wrong]] = self.ids[fold(right)]
        return corrected

    def show(self, *ids: int) -> str:
        """Return words as the report prints them."""
        shown = [self.masked_like(self.written[word], word) for word in ids]
        for place in self._phrase_ends([self.words[word] for word in ids]):
            shown[place] = _mask(shown[place])
        return " ".join(shown)

    def masked_like(self, text: str, *ids: int) -> str:
        """Mask a word or a stem if a word behind it is offensive, or a slip for one that is."""
        if any(self.is_secret[[*ids]]):
            return HIDDEN
        meant = [*ids, *self.corrections[[*ids]]]
        return _mask(text) if self._masks and any(self.is_offensive[meant]) else text

    def excerpt(self, line: str) -> str:
        """Return the start of a line as the report prints it."""
        line = " ".join("".join(c if c.isprintable() else " " for c in line).split())
        text = encode(self._without_secrets(encode(tidy(line))))
        tokens = _tokens(text) if self._masks else {}
        phrase_ends = self._phrase_ends([*tokens.values()])
        for place, ((start, stop), token) in reversed([*enumerate(tokens.items())]):
            if place in phrase_ends or is_offensive(token, self.language):
                text = text[:start] + encode(_mask(text[start:stop].decode())) + text[stop:]
        line = text.decode()
        return line if len(line) <= _EXCERPT_LENGTH else f"{line[: _EXCERPT_LENGTH - 1]}…"

    def _phrase_ends(self, folded: list[str]) -> set[int]:
        """Return the places of the words that complete an offensive phrase, if those are masked."""
        ends: set[int] = set()
        if self._masks and has_offensive_phrase(folded, self.language):
            for place in range(len(folded)):
                if has_offensive_phrase(folded[: place + 1], self.language):
                    ends.add(place)
                    folded = [*folded[:place], ".", *folded[place + 1 :]]
        return ends

    def _without_secrets(self, text: bytes) -> str:
        is_secret = {
            span: self.is_secret[self.ids[token]]
            for span, token in _tokens(text).items()
            if token in self.ids
        }
        hidden = [span for span in is_secret if is_secret[span]]
        for start, stop, grade in find_secrets(text).tolist():
            # A code that is one word has been judged by all the lines that hold it.
            if grade == SECRET or (start, stop) not in is_secret:
                hidden.append((start, stop))
        return replace_spans(text, hidden + find_details(text), HIDDEN)


def _tokens(text: bytes) -> dict[tuple[int, int], str]:
    """Return the folded tokens by where they start and stop."""
    spans = token_spans(np.frombuffer(text, np.uint8)).tolist()
    return {(start, stop): fold(text[start:stop].decode()) for _, start, stop in spans}


def _mask(word: str) -> str:
    return word[:1].ljust(len(word), "*")


@kernel
def _are_words(tokens: Strings) -> Flags:
    flags = np.empty(len(tokens.offsets) - 1, np.bool_)
    for token in range(len(flags)):
        flags[token] = next_token(tokens.text, tokens.offsets[token])[0] == WORD
    return flags
