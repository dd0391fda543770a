import gzip
import json
import pickle
import sys

import fsspec
import pytest
from document_samples import (
    WRITERS,
    html,
    parquet_of,
    pdf_of,
    tarred,
    word_package,
    workbook,
    zipped,
)

from nextword.corpus import open_corpus
from nextword.errors import NextwordError

TEXTS = ["We’ll meet at the café, as planned.", "Is 3 < 5 & is it far?", "Rain again all day."]
WRAPPINGS = {
    "": lambda name, content: content,
    ".gz": lambda name, content: gzip.compress(content),
    ".zip": lambda name, content: zipped({name: content}),
    ".tar.xz": lambda name, content: tarred({name: content}, "xz"),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_gives_its_text_however_it_comes(kind, wrapping, save, read, tmp_path):
    content = WRAPPINGS[wrapping](f"a.{kind}", WRITERS[kind](TEXTS))
    path = save(f"a.{kind}{wrapping}", content)
    fsspec.filesystem("memory").pipe(url := f"memory://{tmp_path.name}/nameless", content)
    assert read(path) == read(tmp_path) == read(url) == TEXTS
    (source,) = pickle.loads(pickle.dumps(open_corpus(path).sources))
    assert b"".join(source.blocks()).decode().splitlines() == TEXTS


@pytest.mark.parametrize("kind", ["docx", "xlsx", "parquet", "pdf", "json"])
def test_a_damaged_document_is_named_and_in_a_folder_skipped(kind, save, read, tmp_path):
    content = WRITERS[kind](TEXTS)
    with pytest.raises(NextwordError, match=f"a.{kind} is not (a readable|valid)"):
        read(save(f"a.{kind}", content[: len(content) // 2]))
    save("b.txt", "red fox runs")
    assert read(tmp_path) == ["red fox runs"]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<title>Tab</title><script>if (a<b) go()</script>one<!-- two -->", ["one"]),
        ("<p>un<b>bro</b>ken\nline&nbsp;here<br>next", ["unbroken line here", "next"]),
        ("<table><tr><td>one<td>two</table>three", ["one", "two", "three"]),
        ("<div hidden><div>no</div>no</div>yes", ["yes"]),
        ("<ul><li style='DISPLAY: none'>no<li>yes</ul><p hidden>no<p>too", ["yes", "too"]),
        ("<img hidden>one</span><![odd]> two", ["one two"]),
        ("<pre>one\n two</pre><svg><text>no</text></svg>", ["one", "two"]),
    ],
)
def test_html_gives_what_a_browser_shows(markup, shown, save, read, small_blocks):
    assert read(save("page.htm", markup)) == shown


def test_html_is_in_the_encoding_that_it_states(save, read):
    page = '<meta charset="iso-8859-2"><p>Łódź'
    assert read(save("page.html", page.encode("iso-8859-2"))) == ["Łódź"]


def test_format_text_reads_the_markup(save, read):
    assert read(save("a.html", "<td>one</td>"), format="text") == ["<td>one</td>"]


def test_word_gives_the_text_as_it_now_stands(save, read):
    box = "<w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p></w:txbxContent>"
    body = (
        "<w:p><w:r><w:t>Un</w:t></w:r><w:r><w:t>broken</w:t><w:tab/><w:t>and</w:t><w:br/></w:r>"
        "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        "<w:r><w:instrText>PAGEREF</w:instrText></w:r><w:ins><w:r><w:t>new</w:t></w:r></w:ins>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:p><w:p/>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>In a cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    assert read(save("a.docx", word_package(body))) == ["In a box", "Unbroken and new", "In a cell"]


def test_a_workbook_gives_the_text_column_of_each_sheet(save, read):
    content = workbook(
        cover=[["Exported last Monday"]],
        figures=[["year", "sum"], [2023, 1.5], [2024, 2.5]],
        spring=[["Notes of the spring"], [], ["id", "note", "by"], *enumerate(TEXTS)],
        autumn=[[None, "text"], [None, "two_x000D_\nlines"]],
    )
    assert read(save("a.xlsx", content)) == [*TEXTS, "two lines"]
    assert read(save("a.xlsx", content), column="note") == TEXTS
    with pytest.raises(NextwordError, match="no column 'reply'"):
        read(save("a.xlsx", content), column="reply")


def test_a_pdf_loses_its_layout(save, read):
    first = [
        "Annual report, page 1",
        "A heading",
        "The harvest of this year was a good deal better than any-",
        "one had expected, and the barns were full to the roof by",
        "September. A well-known grower from the valley told us",
    ]
    second = [
        "Annual report, page 2",
        "that he had never seen the like of it, although he is well-",
        "known for his long memory.",
        "Prices fell.",
        "2",
    ]
    assert read(save("a.pdf", pdf_of(first, second)))[1:] == [
        "A heading",
        "The harvest of this year was a good deal better than anyone had expected, and the barns "
        "were full to the roof by September. A well-known grower from the valley told us that he "
        "had never seen the like of it, although he is well-known for his long memory.",
        "Prices fell.",
    ]


def test_a_pdf_without_text_or_with_a_password_says_so(save, read):
    with pytest.raises(NextwordError, match="OCR"):
        read(save("scan.pdf", pdf_of([])))
    key = "ab" * 32
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>/Root"
    with pytest.raises(NextwordError, match="encrypted"):
        read(save("locked.pdf", pdf_of(TEXTS).replace(b"/Root", lock.encode())))


MESSAGES = [{"role": "user", "content": text} for text in TEXTS]
NESTED = {
    "strings": TEXTS,
    "chat": {"name": "The walking club of our town", "messages": [{"text": t} for t in TEXTS]},
    "wrapped": {"status": "all is well here", "data": {"items": [{"say": t} for t in TEXTS]}},
    "by column": {"id": {"0": 1}, "note": dict(enumerate(TEXTS))},
    "by id": {f"{n:032x}": {"message": {"parts": [t]}} for n, t in enumerate(TEXTS)},
    "rows": [[n, "ann", text] for n, text in enumerate(TEXTS)],
    "tweets": [{"full_text": text, "hashtags": [{"text": "fun"}]} for text in TEXTS],
    "tagged": [{"story": text, "tags": ["good news", "local"]} for text in TEXTS],
    "in pieces": {
        "messages": [
            {"text": [t[:4], {"type": "bold", "text": t[4:]}], "entities": [{"text": t}]}
            for t in TEXTS
        ]
    },
    "mixed": [*MESSAGES[:2], {"content": [{"type": "text", "text": TEXTS[2]}]}],
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("shape", NESTED)
def test_nested_json_gives_its_messages(shape, indent, save, read):
    assert read(save("a.json", json.dumps(NESTED[shape], indent=indent))) == TEXTS


@pytest.mark.parametrize("column", [None, "content", "messages.content"])
def test_records_may_hold_lists_of_messages(column, save, read):
    records = [{"source": "a forum about long walks", "messages": MESSAGES}] * 2
    lines = "\n".join(map(json.dumps, records))
    assert read(save("a.jsonl", lines), column=column) == TEXTS * 2
    assert read(save("a.parquet", parquet_of(records)), column=column) == TEXTS * 2


def test_short_messages_outweigh_a_long_name(save, read):
    chat = {"name": "The walking club of our town", "messages": [{"text": "hi"}, {"text": "ok"}]}
    assert read(save("a.json", json.dumps(chat))) == ["hi", "ok"]


def test_a_first_record_may_be_long(save, read):
    texts = ["many words " * 150_000, *TEXTS]
    assert read(save("a.jsonl", "\n".join(json.dumps({"text": t}) for t in texts))) == texts


def test_parquet_without_pyarrow_gives_the_install_command(save, read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(NextwordError, match=r"pip install .*\[parquet\]"):
        read(save("a.parquet", b"PAR1\x15\x04"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("report.html", "<!doctype html><!-- nextword report -->\n<p>Most words are rare."),
        ("words.csv", '\ufeff"text","count"\n"of the",12\n'),
        ("model.arpa", "anything"),
        ("model.lm", "# made by a toolkit\n\n\\data\\\nngram 1=3\n"),
        ("chart", '<?xml version="1.0"?>\n<svg><text>words a line</text></svg>'),
        ("site.css", "p { color: red }"),
        ("settings.json", '{"theme": "dark", "font": "Courier New, or any other"}'),
        ("package.json", '{"a": "A tool for walks", "b": "run all tests", "c": ["x", "y", "z"]}'),
        ("commented.json", '{\n// the colours\n"theme": "dark"}'),
        ("numbers.csv", "year,sum\n2023,1.5\n2024,2.5\n"),
        ("one-column.csv", "1.5\n2.5\n"),
        ("users.csv", "id,user\n1,ann\n2,bob\n"),
    ],
)
def test_what_is_not_writing_is_skipped_in_a_folder(name, content, save, tmp_path):
    save(name, content)
    page = save("page.html", html(TEXTS))
    corpus = open_corpus(tmp_path)
    assert [source.name for source in corpus.sources] == [str(page)]
    (note,) = corpus.notes()
    assert note.startswith("Skipped") and name in note


def test_a_folder_may_hold_a_json_file_for_each_document(save, read, tmp_path):
    for number, text in enumerate(TEXTS[::2]):
        save(f"{number}.json", json.dumps({"title": "A short title here", "body": text}))
    assert read(tmp_path) == TEXTS[::2]
