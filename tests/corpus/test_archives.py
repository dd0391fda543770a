import bz2
import gzip
import lzma
import pickle
import tarfile

import pytest
from document_samples import WRITERS, pdf_of, tarred, zipped

from nextword.corpus import open_corpus
from nextword.corpus.streams import Stream
from nextword.errors import NextwordError

MEMBERS = {"./b.txt": b"second\n", "a.txt.gz": gzip.compress(b"first\n"), "._a.txt": b"\0\5"}
LINE = "the same words again and again"
FLOOD = f"{LINE}\n".encode() * 40_000


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr("nextword.corpus.streams.ALWAYS_UNPACKED", 100_000)
    monkeypatch.setattr("nextword.corpus.streams.UNPACKED_RATIO", 10)


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_a_tar_archive_gives_its_files_by_name(compression, save, read):
    assert read(save("misnamed.txt", tarred(MEMBERS, compression))) == ["first", "second"]


def test_links_in_a_tar_archive_are_not_followed(save, read, tmp_path):
    path = save("a.tar", tarred(MEMBERS))
    with tarfile.open(path, "a") as archive:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(save("outside.txt", "not asked for"))
        archive.addfile(link)
    assert read(path) == ["first", "second"]


@pytest.mark.parametrize("compression", ["", "gz"])
def test_a_truncated_tar_archive_is_named(compression, save, read):
    content = tarred({"a.txt": FLOOD}, compression)
    with pytest.raises(NextwordError, match=r"a.tar.* is cut short"):
        read(save("a.tar", content[: len(content) // 2]))


def test_archives_may_be_nested_to_a_limit(save, read):
    content = zipped({"inner.tgz": tarred({"most.zip": zipped(MEMBERS)}, "gz")})
    assert read(save("a.zip", content)) == ["first", "second"]
    with pytest.raises(NextwordError, match="inside 4 other archives"):
        read(save("b.zip", zipped({"c.zip": zipped({"a.zip": content})})))


def test_an_archive_is_unpacked_once_here_and_once_on_a_worker(save, monkeypatch):
    copies, real = [], Stream.unpacked_copy
    monkeypatch.setattr(Stream, "unpacked_copy", lambda self: copies.append(self) or real(self))
    path = save("a.tgz", tarred({f"{n}.txt": b"line\n" for n in range(9)}, "gz"))
    for source in open_corpus(path).sources:
        assert list(source.blocks()) == list(pickle.loads(pickle.dumps(source)).blocks())
    assert len(copies) == 2


FLOODS = {
    "gz": lambda: gzip.compress(FLOOD),
    "bz2": lambda: bz2.compress(FLOOD),
    "xz": lambda: lzma.compress(FLOOD),
    "zip": lambda: zipped({"a.txt": FLOOD}),
    "tgz": lambda: tarred({"a.txt": FLOOD}, "gz"),
    "nested.zip": lambda: zipped({f"{n}.gz": gzip.compress(FLOOD[:50_000]) for n in range(9)}),
    "docx": lambda: WRITERS["docx"]([LINE] * 9000),
    "xlsx": lambda: WRITERS["xlsx"]([LINE * 300] * 50),
    "parquet": lambda: WRITERS["parquet"]([LINE * 300] * 50),
    "pdf": lambda: pdf_of([LINE] * 9000),
}


@pytest.mark.parametrize("kind", FLOODS)
def test_what_unpacks_to_too_much_is_refused(kind, save, read, low_limit):
    with pytest.raises(NextwordError, match="unpacks to more than the limit"):
        read(save(f"a.{kind}", FLOODS[kind]()))


def test_a_large_file_that_packs_as_text_does_is_read(save, read, low_limit):
    lines = [f"line {n * 7919 % 100_003}" for n in range(50_000)]
    assert read(save("a.gz", gzip.compress("\n".join(lines).encode()))) == lines


@pytest.mark.parametrize(("kind", "module"), [("json", "json"), ("eml", "mail"), ("pdf", "pdf")])
def test_what_must_be_held_whole_has_a_limit(kind, module, save, read, monkeypatch):
    monkeypatch.setattr(f"nextword.corpus.readers.{module}.LARGEST_IN_MEMORY", 500)
    with pytest.raises(NextwordError, match=r"of over \d+ MB"):
        read(save(f"a.{kind}", WRITERS[kind]([LINE] * 100)))
