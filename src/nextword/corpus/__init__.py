"""Reading text as people have it: files, archives, tables and iterables, as clean UTF-8 lines."""

from nextword.corpus.opening import Corpus, open_corpus
from nextword.corpus.reading import Reading
from nextword.corpus.source import Source
from nextword.files import Inputs
from nextword.text.cleaning import Cleaning

__all__ = ["Cleaning", "Corpus", "Inputs", "Reading", "Source", "open_corpus"]
