"""One typist's state: their dictionary, their abbreviations, and the words they passed over."""

from collections.abc import Mapping
from typing import Self

from nextword.candidates.engine import Engine
from nextword.candidates.source import CandidateSource
from nextword.errors import NextwordError
from nextword.files import PathLike
from nextword.personal.choices import Choices
from nextword.personal.corrections import PersonalCorrections
from nextword.personal.dictionary import Dictionary, Entry, Forgotten, State
from nextword.personal.mixing import PersonalWords
from nextword.personal.recounting import Receipt
from nextword.personal.replacements import Replacements
from nextword.personal.text_counts import TextCounts
from nextword.prediction.passed import PassedWords
from nextword.prediction.selection import Selection
from nextword.prediction.stack import stack_sources
from nextword.prediction.suggester import Suggester, checked_text
from nextword.prediction.suggestion import Suggestion
from nextword.text.characters import fold
from nextword.text.strings import Strings
from nextword.text.tokenizer import UNKNOWN, tokenize

MAX_LEARNED_CHARACTERS = 5_000_000


class Session(Suggester):
    """Made by `Predictor.session`. It answers as a predictor does, with the user's words too.

    >>> session = predictor.session("words.db")
    >>> session.learn("see you at the lake")
    >>> session.add("Zyxt")
    >>> session.suggest("hello Zyx")[0].word
    'Zyxt'
    >>> session.block("tomorrow")
    >>> session.unblock("tomorrow")
    True
    >>> session.forget("lake")
    True
    >>> "Zyxt" in session.export()
    True
    >>> session.paused = True
    >>> session.wipe()
    >>> session.words()
    []
    >>> session.close()
    """

    def __init__(
        self,
        engine: Engine,
        personal: PathLike | None = None,
        skip_passed: bool = False,
        replacements: Mapping[str, str] | PathLike | None = None,
        *,
        wait_seconds: float | None = None,
    ) -> None:
        self.skip_passed = skip_passed
        self._passed = PassedWords()
        self._replacements = None if replacements is None else Replacements(replacements)
        self._learns = personal is not None
        self._dictionary = Dictionary(personal, wait_seconds)
        self._personal = PersonalWords(self._dictionary, engine.speller)
        self._own_words = PersonalCorrections(self._personal, engine.speller)
        self._lock = self._personal.lock
        choices = Choices(self._personal, self._replacements)
        super().__init__(engine, Selection(engine.word_filter, choices))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._dictionary.close()

    def suggest(self, text: str, k: int = 3, *, after: str = "") -> list[Suggestion]:
        """As `Predictor.suggest`, but with `skip_passed` without the words just passed over.

        An entry such as `New York` starts where it was begun, even before the word at the cursor.
        """
        cursor = self.cursor(text, after)
        start = len(text) - len(cursor.typed)
        if not self.skip_passed:
            return self._as_entries(text, self._offer(cursor, k, start))
        suggestions = self._offer(cursor, k, start, self._passed.for_shorter_prefixes(text, start))
        self._passed.record(cursor.typed, (suggestion.word for suggestion in suggestions))
        return self._as_entries(text, suggestions)

    def phrases(self, text: str, k: int = 3) -> list[Suggestion]:
        return self._as_entries(text, super().phrases(text, k))

    def correct(self, text: str) -> Suggestion | None:
        """As `Predictor.correct`, but the user's own words and abbreviations are left alone."""
        self._personal.refresh()
        found = super().correct(text)
        if found is None:
            return None
        typed = tokenize(text[found.start :])[0]
        is_abbreviation = self._replacements and typed in self._replacements.expansions
        return None if is_abbreviation or self._personal.compounds.has_part(typed) else found

    def learn(self, text: str) -> None:
        """Learn from finished text, unless there is no `personal` file or learning is paused."""
        if len(checked_text(text)) > MAX_LEARNED_CHARACTERS:
            raise NextwordError(
                f"At most {MAX_LEARNED_CHARACTERS:,} characters can be learned at a time, "
                f"not {len(text):,}. Give the text in parts."
            )
        if self._learns:
            counts = TextCounts(text)
            trusted = self._trusted_spellings(list(counts.uses))
            with self._lock:
                self._dictionary.learn(counts, trusted)

    def relearn(self, counts: TextCounts, earlier: Receipt, state: State) -> Receipt:
        """Put a text's counts in place of its earlier ones. `editing.draft.Draft` calls this."""
        if not self._learns:
            return earlier
        trusted = self._trusted_spellings(counts.words_unlike(earlier.counts))
        with self._lock:
            return self._dictionary.relearn(counts, earlier, trusted, state.epoch)

    def scrub(self) -> None:
        """Leave no byte in the file of what `relearn` has taken back."""
        with self._lock:
            self._dictionary.scrub()

    def state(self) -> State:
        """Return what a `Draft` must know of the file: whether it is paused, or was wiped."""
        with self._lock:
            return self._dictionary.state()

    @property
    def paused(self) -> bool:
        """Whether `learn` does nothing. The file keeps this, for all its sessions."""
        with self._lock:
            return self._dictionary.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        with self._lock:
            self._dictionary.paused = paused

    def add(self, word: str) -> None:
        """Offer a word, phrase or emoji from now on, even an offensive or blocked one."""
        with self._lock:
            self._dictionary.add(word)

    def block(self, word: str) -> None:
        """Never offer a word or complete a phrase, even if the model has it."""
        with self._lock:
            self._dictionary.block(word)

    def unblock(self, word: str) -> bool:
        """Lift a block, and keep what was learned of the word. Tell whether it was blocked."""
        with self._lock:
            return self._dictionary.unblock(word)

    def forget(self, word: str) -> bool:
        """Remove every trace of an entry, a block too. Tell whether it was listed."""
        return self.cut(word) is not None

    def cut(self, word: str) -> Forgotten | None:
        """As `forget`, but return what was removed, so that it can be given to `restore`.

        >>> session = predictor.session()
        >>> session.add("Zyxt")
        >>> session.restore(session.cut("Zyxt"))
        >>> [entry.word for entry in session.words()]
        ['Zyxt']
        """
        with self._lock:
            return self._dictionary.forget(word)

    def restore(self, forgotten: Forgotten) -> None:
        with self._lock:
            self._dictionary.restore(forgotten)

    def wipe(self) -> None:
        """Forget everything."""
        with self._lock:
            self._dictionary.wipe()

    def words(self) -> list[Entry]:
        """Return the added and blocked words, then the learned ones by frequency."""
        with self._lock:
            return self._dictionary.words()

    def export(self) -> str:
        """Return the words and phrases as JSON text."""
        with self._lock:
            return self._dictionary.export()

    def _trusted_spellings(self, words: list[str]) -> dict[str, str]:
        """Return the usual spellings of the words that can be no secret and no typo."""
        vocabulary = self.model.vocabulary
        ids = vocabulary.ids(Strings.of(words)).tolist()
        return {
            word: spelling if fold(spelling := vocabulary.spelling(number)) == word else word
            for word, number in zip(words, ids, strict=True)
            if number != UNKNOWN and not self.engine.speller.is_misspelling(word, number)
        }

    def _stack(self, *, quick: bool) -> CandidateSource:
        return stack_sources(
            self.engine, self._personal, self._replacements, self._own_words, quick=quick
        )

    def _as_entries(self, text: str, suggestions: list[Suggestion]) -> list[Suggestion]:
        """Put each compound entry in place of its rest, so that it is taken as it was written."""
        if not (compounds := self._personal.compounds):
            return suggestions
        wholes = (compounds.whole(text, start, word) for word, _, start in suggestions)
        return [
            Suggestion(word, suggestion.probability, start)
            for suggestion, (word, start) in zip(suggestions, wholes, strict=True)
        ]
