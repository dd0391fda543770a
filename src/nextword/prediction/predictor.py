"""Loading a model, and the object that users ask for words."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Self

from nextword.candidates.engine import Engine
from nextword.candidates.filtering import WordFilter
from nextword.candidates.user_lists import Listed
from nextword.file_kinds import Kind
from nextword.files import PathLike
from nextword.model.file import write_file
from nextword.model.model import Model
from nextword.outputs import Output
from nextword.prediction.precompiling import compiling_ranker_meanwhile
from nextword.prediction.selection import Selection
from nextword.prediction.session import Session
from nextword.prediction.suggester import Suggester

STARTER_MODEL = Path(__file__).parent.parent / "starter.nextword"


class Predictor(Suggester):
    """Suggests words. It learns nothing from what it is asked, and it can be pickled."""

    holdout: dict[str, Any] | None = None
    """Set by `train`: the figures for the lines that it held out."""

    def __init__(
        self,
        model: Model,
        word_filter: WordFilter | None = None,
        *,
        typos: bool = True,
        neural: bool | PathLike = False,
    ) -> None:
        word_filter = word_filter or WordFilter.of(model)
        super().__init__(Engine(model, word_filter, typos, neural), Selection(word_filter))

    def __repr__(self) -> str:
        return f"<Predictor {self.model.file.name!r}>"

    def __copy__(self) -> Self:
        """Share the engine: by default `copy` would load all again, through `__reduce__`."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()], dict[str, Any]]:
        typos, neural = self.engine.typos, self.is_slow and self.engine.neural
        reopen = partial(type(self), self.model, self.word_filter, typos=typos, neural=neural)
        return reopen, (), {"holdout": self.holdout}

    def save(self, path: PathLike) -> None:
        """Write the model to a file that `load` opens. It replaces nothing but another model.

        The options of `load`, such as `block`, are no part of the file.

        >>> predictor.save("copy.nextword")
        """
        Output(path, Kind.MODEL).check()
        write_file(path, self.model.file.pages.cells)

    def session(
        self,
        personal: PathLike | None = None,
        *,
        skip_passed: bool = False,
        replacements: Mapping[str, str] | PathLike | None = None,
    ) -> Session:
        """Return one typist's state. It learns, and writes, only with a `personal` file.

        With `skip_passed`, a word that was offered for a shorter prefix is not offered again.
        `replacements` is a mapping, or a file, of abbreviations and what they stand for.

        >>> with predictor.session(replacements={"brb": "be right back"}) as session:
        ...     session.suggest("ok brb")[0].word
        'be right back'
        """
        session = Session(self.engine, personal, skip_passed, replacements)
        return session if self.is_slow else session.without_neural()


def load(
    path: PathLike | None = None,
    *,
    neural: bool | PathLike = False,
    typos: bool = True,
    allow_offensive: bool = False,
    block: Listed = (),
    allow: Listed = (),
) -> Predictor:
    """Open a model file, or without a path the English starter model.

    `neural` mixes in a pretrained model: True for the default, else a hub name or a folder.
    Without `typos`, every word is taken as it is spelled, so the best k are the model's own.
    Words and phrases in `block`, a list or a file, are never offered. Offensive ones are offered
    only if they are in `allow`, or with `allow_offensive`.

    >>> nextword.load().model.language
    'en'
    """
    with compiling_ranker_meanwhile(STARTER_MODEL) if path is None else nullcontext():
        model = Model.open(STARTER_MODEL if path is None else path)
    word_filter = WordFilter.of(model, allow_offensive=allow_offensive, block=block, allow=allow)
    return Predictor(model, word_filter, typos=typos, neural=neural)
