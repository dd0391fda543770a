"""Opening inputs of which some may be count files, and checking that they can be added up."""

import zlib
from typing import Any

from nextword.commands import as_arguments
from nextword.corpus import Cleaning, Corpus, Reading, Source
from nextword.corpus.filters import add_cleaning
from nextword.corpus.inputs import Found
from nextword.corpus.opening import open_found
from nextword.corpus.overwriting import find_inputs
from nextword.corpus.reading import MIXED
from nextword.corpus.streams import NoTextError
from nextword.counting.file import CountFile, Origin, is_count_file
from nextword.errors import NextwordError
from nextword.options.arguments import CountArguments, TrainArguments
from nextword.outputs import Output


def open_text_and_counts(
    arguments: TrainArguments | CountArguments, output: Output, holdout: float = 0.0
) -> tuple[Corpus, list[CountFile]]:
    """Return the text, which has no sources if all inputs are count files, and those files."""
    reading, cleaning = Reading.of(arguments), Cleaning.of(arguments)
    counted: list[Found] = []
    texts: list[Found] = []
    for found in find_inputs(arguments.inputs, reading, cleaning, [output]):
        (counted if is_count_file(found.stream) else texts).append(found)
    if not counted:
        return open_found(texts, reading, cleaning), []

    files = [CountFile(found.stream) for found in counted]
    refuse_whole_corpus_cleaning(cleaning, "count files")
    if holdout or reading.first_lines or reading.sample or reading.sample_lines:
        raise NextwordError(
            f"{files[0].name} holds counts, from which no lines can be sampled or held out. "
            "Leave out that option, or train on the text."
        )
    languages = {file.origin.language: file.name for file in files}
    sources: list[Source] = []
    skipped: list[str] = []
    if text := _open_text_beside_counts(texts, reading):
        _refuse_counts_among_text(counted, texts, text)
        sources, skipped = text.sources, text.skipped
        languages.setdefault(text.language, sources[0].name)
    # Cleaning must know the language, though the new text be too short to tell it.
    language = _one_language(languages, reading)
    corpus = Corpus(sources, language, skipped, add_cleaning(sources, cleaning, language))
    for file in files:
        _check_origin(file, origin_of(corpus, arguments.order))
    return corpus, files


def origin_of(corpus: Corpus, order: int) -> Origin:
    cleaning = corpus.cleaner.cleaning.chosen()
    if corpus.cleaner.dictionary is not None:  # Two runs must use the same words, by any path.
        words = "\n".join(sorted(corpus.cleaner.dictionary)).encode()
        cleaning["dictionary"] = f"(checksum {zlib.crc32(words):08x})"
    return Origin(int(order), corpus.language, cleaning)


def refuse_whole_corpus_cleaning(cleaning: Cleaning, setting: str) -> None:
    for name in cleaning.chosen().keys() & {"drop_duplicates", "merge_misspellings"}:
        raise NextwordError(
            f"{_flags({name: True})} must see all the text at once, so it does not go with "
            f"{setting}. Apply it first with `nextword clean`."
        )


def _open_text_beside_counts(texts: list[Found], reading: Reading) -> Corpus | None:
    try:
        return open_found(texts, reading, None) if texts else None
    except NoTextError:
        if any(found.named for found in texts):
            raise
        return None  # A folder of count files may hold their model too.


def _refuse_counts_among_text(counted: list[Found], texts: list[Found], corpus: Corpus) -> None:
    read = {source.name for source in corpus.sources}
    with_text = {found.through for found in texts if found.stream.name in read}
    for found in counted:
        if found.through in with_text:
            raise NextwordError(
                f"{found.through} holds both text and {found.stream.name}, which may have counted "
                "that text already. Move the count file, or name the inputs one by one."
            )


def _one_language(names: dict[str, str], reading: Reading) -> str:
    """`names` maps each language that was found to the name of an input in it."""
    if reading.language == MIXED:
        return ""
    known = {language: name for language, name in names.items() if language}
    if len(known) > 1:
        listed = ", ".join(f"{language} ({name})" for language, name in sorted(known.items()))
        raise NextwordError(
            f"The inputs are in several languages: found {listed}. "
            f"Leave some out, or give --lang {MIXED}."
        )
    return reading.language or next(iter(known), "")


def _check_origin(file: CountFile, wanted: Origin) -> None:
    if file.origin.order < wanted.order:
        raise NextwordError(
            f"{file.name} has counts up to order {file.origin.order}, not {wanted.order}. "
            f"Give --order {file.origin.order}, or count its text again."
        )
    if file.origin.cleaning != wanted.cleaning:
        raise NextwordError(
            f"{file.name} was counted with {_flags(file.origin.cleaning)}, but this run has "
            f"{_flags(wanted.cleaning)}. Give the same cleaning options, or count its text again."
        )


def _flags(cleaning: dict[str, Any]) -> str:
    return " ".join(as_arguments(dict(sorted(cleaning.items())))) or "no cleaning"
