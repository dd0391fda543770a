"""The neural model's own tokens, which are pieces of words."""

from pathlib import Path

from tokenizers import Tokenizer

from nextword.candidates.neural.architecture import unsupported
from nextword.candidates.neural.store import TOKENIZER
from nextword.text.characters import fold

TokenIds = tuple[int, ...]


class Tokens:
    def __init__(self, folder: Path) -> None:
        try:
            stored = Tokenizer.from_file(str(folder / TOKENIZER))
            # Fine-tuning often leaves these in the file. They would pad or cut what is typed.
            stored.padding = stored.truncation = None
            self._tokenizer = stored.compile()
        except Exception as error:  # tokenizers raises nothing narrower.
            raise unsupported(str(folder), f"its {TOKENIZER} cannot be read ({error})") from error
        size = self._tokenizer.get_vocab_size()
        self.texts: list[str] = [self._tokenizer.decode([token]) for token in range(size)]
        self.folded = [fold(text) for text in self.texts]
        if "".join(self.texts[token] for token in self.encode(" a word")) != " a word":
            raise unsupported(str(folder), "its tokenizer is not a byte-level one")

    def encode(self, text: str) -> TokenIds:
        whole = text.encode(errors="replace").decode()  # A browser may send half an emoji.
        return tuple(map(int, self._tokenizer.encode(whole, add_special_tokens=False).ids))

    def encode_unfinished(self, text: str) -> TokenIds:
        """Encode a text that a word will follow: newlines split differently at the very end."""
        return self.encode(text + "a")[:-1] if text.endswith("\n") else self.encode(text)
