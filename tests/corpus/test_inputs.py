import bz2
import functools
import gzip
import io
import lzma
import os
import pickle
import textwrap
import threading
import zipfile

import fsspec
import pytest
from document_samples import zipped
from language_samples import SAMPLES, sample

from nextword.corpus import Reading, open_corpus
from nextword.errors import NextwordError

LINES = SAMPLES["en"]
TEXT = sample("en").encode()


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda content: zipped({"inner/a.txt.gz": gzip.compress(content)}),
}


@pytest.fixture
def coursera(save):
    members = {"final/": "", "__MACOSX/final/._en_US": b"\0\5\x16\7"}
    for locale in ("en_US", "de_DE", "fi_FI", "ru_RU"):
        for kind in ("blogs", "news", "twitter"):
            members[f"final/{locale}/{locale}.{kind}.txt"] = sample(locale[:2])
    return save("Coursera-SwiftKey.zip", zipped(members))


@pytest.mark.parametrize("kind", PACKERS)
def test_packed_text_is_known_by_its_content(kind, save, read, monkeypatch):
    packed = PACKERS[kind](TEXT)
    assert read(save("misnamed.txt", packed)) == LINES
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert read("-") == LINES


@pytest.mark.parametrize("kind", PACKERS)
def test_a_truncated_archive_is_named(kind, save, read):
    with pytest.raises(NextwordError, match=f"a.{kind} is cut short"):
        read(save(f"a.{kind}", PACKERS[kind](TEXT)[:-30]))


def test_folders_and_globs_give_each_file_once_in_order(save, read, tmp_path):
    for name in (
        "b.txt",
        "a.txt",
        "deep/c.txt",
        ".hidden",
        ".git/config",
        "Desktop.ini",
        "~$a.docx",
    ):
        save(name, f"{name}\n")
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    assert read(tmp_path) == ["a.txt", "b.txt", "deep/c.txt"]
    assert read([f"{tmp_path}/*.txt", tmp_path / "a.txt"]) == ["a.txt", "b.txt"]
    assert read(tmp_path.glob("*.txt")) == ["a.txt", "b.txt"]


def test_a_name_with_brackets_is_no_glob(save, read):
    assert read(str(save("notes [1].txt", TEXT))) == LINES


def test_what_is_no_text_in_a_folder_is_skipped_and_reported(save, tmp_path):
    save("empty.txt", " \n")
    save("paper.pdf", b"%PDF-1.4\n1 0 obj")
    with pytest.raises(NextwordError, match="None of the files holds text"):
        open_corpus(tmp_path)
    path = save("text.txt", TEXT)
    corpus = open_corpus(tmp_path)
    assert [(source.name, source.size) for source in corpus.sources] == [(str(path), len(TEXT))]
    assert ["empty.txt is empty" in corpus.skipped[0], "pdf" in corpus.skipped[1]] == [True, True]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\r\n\r\n", gzip.compress(b"")])
def test_an_empty_file_is_named(content, save):
    with pytest.raises(NextwordError, match=r"a.txt is empty"):
        open_corpus([save("good.txt", TEXT), save("a.txt", content)])


@pytest.mark.parametrize(
    "inputs",
    [
        "",
        "blogs.txt",
        "my old blog posts",
        ["my old blog posts"],
        ["My Blogs", "My News"],
        ["my old blog posts.txt", "my old news items.txt"],
        ["data/my old blog posts", "data/my old news items"],
        "nowhere/*.txt",
    ],
)
def test_a_mistyped_name_is_never_text(inputs):
    with pytest.raises(NextwordError, match="no such file"):
        open_corpus(inputs)


def test_a_list_with_one_real_name_is_all_names(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("my old blog posts/a.txt", TEXT)
    with pytest.raises(NextwordError, match="my old news itmes: no such file"):
        open_corpus(["my old blog posts", "my old news itmes"])


def test_file_names_from_a_generator_are_refused(save):
    with pytest.raises(NextwordError, match="in a list"):
        open_corpus(iter([str(save("a.txt", TEXT))]))


@pytest.mark.parametrize("container", [list, tuple, iter])
def test_strings_are_documents(container, read):
    assert read(container(LINES)) == LINES


def test_a_generator_can_be_read_twice_and_may_have_gaps():
    items = ["two\r\nlines &amp; more\n", None, float("nan"), '{"text": 1}']
    (source,) = open_corpus(iter(items)).sources
    for _ in range(2):
        assert list(source.blocks()) == [b'two lines & more\n{"text": 1}\n']
        assert source.repairs["missing values skipped"] == 2
    with pytest.raises(NextwordError, match=r"Item 2 .* int"):
        open_corpus(iter(["one", 2]))


def test_a_whole_table_needs_its_column(read):
    frame = {"id": [1, 2, 3], "note": LINES}
    assert read(frame, column="note") == LINES
    with pytest.raises(NextwordError, match="id, note"):
        read(frame | {"reply": LINES})


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(tmp_path, read):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=functools.partial(pipe.write_bytes, TEXT), daemon=True).start()
    assert read(pipe) == LINES


def test_urls_go_through_fsspec(read, tmp_path):
    root = f"memory://{tmp_path.name}"
    fsspec.filesystem("memory").pipe(
        {f"{root}/a.txt": TEXT, f"{root}/b.zip": PACKERS["zip"](TEXT), f"{root}/.x": b"hidden"}
    )
    assert read(f"{root}/a.txt") == read(f"{root}/*.zip") == LINES
    assert read(root) == LINES * 2
    for url in (f"{root}/c.txt", "nosuchscheme://a.txt"):
        with pytest.raises(NextwordError, match=f"Cannot read {url}"):
            read(url)


def test_file_sources_survive_pickling(save, coursera):
    for source in open_corpus([save("a.txt", TEXT), coursera], Reading(lang="en")).sources:
        assert list(pickle.loads(pickle.dumps(source)).blocks()) == [TEXT]


def test_the_index_of_an_archive_is_read_once(save, read, monkeypatch):
    path = save("many.zip", zipped({f"{n:02}.txt": f"line {n}" for n in range(50)}))
    opened, real = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda file: opened.append(file) or real(file))
    assert read(path) == [f"line {n}" for n in range(50)]
    assert len(opened) == 1


@pytest.mark.parametrize("lang", ["en", "de_DE", "FI", "ru"])
def test_lang_picks_from_the_course_archive(lang, coursera, read):
    code = lang[:2].lower()
    assert read(coursera, lang=lang) == SAMPLES[code] * 3
    assert open_corpus(coursera, Reading(lang=lang)).language == code


def test_languages_are_never_mixed_silently(coursera, save, read):
    with pytest.raises(NextwordError, match=r"several languages.*de .*en .*fi .*ru .*--lang"):
        read(coursera)
    with pytest.raises(NextwordError, match="No input is in fr"):
        read(coursera, lang="fr")
    paths = [save("a.txt", sample("en")), save("b.txt", sample("de"))]
    with pytest.raises(NextwordError, match="several languages"):
        read(paths)
    assert read(paths, lang="mixed") == SAMPLES["en"] + SAMPLES["de"]
    assert open_corpus(paths, Reading(lang="de")).skipped == [f"{paths[0]} is in en, not de."]


def test_the_language_comes_from_the_text_unless_given(save):
    path = save("a.txt", sample("fi"))
    assert open_corpus(path).language == "fi"
    assert open_corpus(path, Reading(lang="et")).language == "et"
    assert open_corpus(save("b.txt", "red fox runs")).language == ""


def test_paragraphs_join_wrapped_lines(save, read, small_blocks):
    path = save("book.txt", "\nIt was late\n  and dark.\n \n\nWe went\nhome.")
    assert read(path, paragraphs=True) == ["It was late and dark.", "We went home."]


def test_hard_wrapped_prose_gets_a_hint(save):
    prose = " ".join(LINES * 5)
    wrapped = save("book.txt", textwrap.fill(prose, 70))
    (note,) = open_corpus(wrapped).notes()
    assert "book.txt" in note and "--paragraphs" in note
    assert open_corpus(wrapped, Reading(paragraphs=True)).notes() == []
    assert open_corpus(save("lines.txt", "\n".join(LINES * 5).lower())).notes() == []
