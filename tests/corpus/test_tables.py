import csv
import io
import json

import pytest

from nextword.corpus import open_corpus
from nextword.errors import NextwordError

TEXTS = [
    "We met at the station, as we had planned.",
    'He called it "the long way round"; nobody laughed.',
    "Rain again today and the roof still leaks",
    "That did not go well at all :\\",
]


def table(rows, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerows(rows)
    return file.getvalue()


def r_quoted(text):
    return '"' + text.replace('"', '\\"') + '"'


ROWS = [[n, "2024-05-01", text, "web"] for n, text in enumerate(TEXTS, 1)]
HEADER = ["id", "day", "note", "origin"]
NUMBERED = list(enumerate(TEXTS, 1))
FILES = {
    "commas.csv": table([HEADER, *ROWS]),
    "semicolons.CSV": table([HEADER, *ROWS], delimiter=";"),
    "pipes.csv": table([HEADER, *ROWS], delimiter="|"),
    "tabs.tsv": table([HEADER, *ROWS], delimiter="\t"),
    "unquoted.tsv": "".join("\t".join(map(str, row)) + "\n" for row in [HEADER, *ROWS]),
    "title.csv": table([["Notes of the spring"], [], HEADER, *ROWS]),
    "padded-title.csv": table([["Notes of the spring", "", "", ""], [""] * 4, HEADER, *ROWS]),
    "excel-hint.csv": "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    "decimal-commas.csv": table([HEADER, *([*row[:3], "1,5"] for row in ROWS)], delimiter=";"),
    "two-row-header.csv": table([["key", "key", "data", ""], HEADER, *ROWS]),
    "headless.csv": table(ROWS),
    "repeated-header.csv": table([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "one-column.csv": table([["text"], *([text] for text in TEXTS)]),
    "one-column-unquoted.csv": "\n".join(["text", *TEXTS]),
    "one-column-headless.csv": "\n".join(TEXTS),
    "unquoted-last.csv": "id,text\n" + "".join(f"{n},{text}\n" for n, text in NUMBERED),
    "pandas.csv": table([["", "note"], *NUMBERED]),
    "spreadsheet.txt": table([["id", "text"], *NUMBERED], delimiter="\t"),
    "write-csv.txt": table([["", "x"], *NUMBERED], quoting=csv.QUOTE_ALL),
    "write-table.txt": '"x"\n' + "".join(f'"{n}" {r_quoted(text)}\n' for n, text in NUMBERED),
    "write-table-named.txt": '"note"\n' + "".join(f'"{n}" {r_quoted(t)}\n' for n, t in NUMBERED),
    "no-quotes.txt": "x\n" + "".join(f"{n} {text}\n" for n, text in NUMBERED),
    "no-row-names.txt": '"x"\n' + "".join(f"{r_quoted(text)}\n" for text in TEXTS),
    "no-header.txt": "".join(f'"{n}" {r_quoted(text)}\n' for n, text in NUMBERED),
    "frame.txt": '"n" "note"\n' + "".join(f'"{n}" 0.5 {r_quoted(t)}\n' for n, t in NUMBERED),
    "objects.jsonl": "".join(
        json.dumps({"id": n, "by": "ann", "say": t}) + "\n" for n, t in NUMBERED
    ),
    "nested.json": "".join(json.dumps({"post": {"say": text}}) + "\n\n" for text in TEXTS),
    "strings.jsonl": "".join(json.dumps(text) + "\n" for text in TEXTS),
    "no-extension": "".join(json.dumps({"text": text}) + "\n" for text in TEXTS),
}


@pytest.mark.parametrize("name", FILES)
def test_a_table_gives_only_its_text(name, save, read):
    assert read(save(name, FILES[name])) == TEXTS


@pytest.mark.parametrize("name", ["commas.csv", "write-table.txt", "objects.jsonl"])
def test_rows_may_straddle_blocks(name, save, read, small_blocks):
    assert read(save(name, FILES[name])) == TEXTS


def test_a_table_may_be_longer_than_the_sample_that_shows_its_shape(save, read):
    rows = [[n, f"first line of note {n},\n" + "and one more line\n" * 9] for n in range(1500)]
    documents = read(save("long.csv", table([["id", "note"], *rows])))
    assert documents == [text.replace("\n", " ") for _, text in rows]


def test_two_columns_of_prose_need_a_choice(save, read):
    path = save("qa.csv", table([["question", "answer"], *zip(TEXTS, TEXTS[::-1], strict=True)]))
    with pytest.raises(NextwordError, match="--column: question, answer"):
        read(path)
    assert read(path, column="Answer") == read(path, column="2") == TEXTS[::-1]
    assert read(path, column=2) == TEXTS[::-1]
    with pytest.raises(NextwordError, match=r"no column 'reply'.*question, answer"):
        read(path, column="reply")


def test_a_column_called_text_wins_among_prose(save):
    path = save("news.csv", table([["title", "text"], *zip(TEXTS, TEXTS, strict=True)]))
    assert open_corpus(path).sources[0].column == "text"


def test_column_leaves_plain_text_beside_the_table_alone(save, read):
    paths = [save("a.csv", FILES["commas.csv"]), save("b.txt", "One, two\nThree, four\n")]
    assert read(paths, column="note") == [*TEXTS, "One, two", "Three, four"]


def test_a_kind_called_tweet_is_no_header(save, read):
    assert read(save("kinds.csv", table([["tweet", text] for text in TEXTS]))) == TEXTS


def test_a_tsv_with_an_opening_quote_keeps_its_rows_apart(save, read):
    texts = ['"Well, that is what he said', *TEXTS]
    assert read(save("a.tsv", "".join(f"7\t{text}\n" for text in texts))) == texts


@pytest.mark.parametrize("row", ["{n}\t{text}", "{n}\t{text}\tweb", "{text}"])
def test_two_stray_quotes_in_a_tsv_join_no_rows(row, save, read):
    texts = [
        '"Well then he said to me',
        "nothing much at all",
        'the pipe is 12"',
        "and that was it",
    ]
    content = "\n".join(row.format(n=n, text=text) for n, text in enumerate(texts))
    assert read(save("a.tsv", content)) == texts


def test_a_quoted_cell_of_a_tsv_may_hold_line_breaks(save, read):
    rows = [HEADER, *ROWS, [5, "2024-05-02", "over two\nlines of text", "web"]]
    assert read(save("a.tsv", table(rows, delimiter="\t"))) == [*TEXTS, "over two lines of text"]


@pytest.mark.parametrize("header", ["", "text\n", "notes\n"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Well, that went better than I hoped", "Yes, we can meet at noon", "No, not this week"],
        ["Well, hello", "If it rains all day, we will stay in", "Sadly, it cost 1,200 in the end"],
        ["Yes,we can meet at noon today", "If it rains,we stay at home all day"],
        ["When we got there; it was shut", "So we left; nobody minded much"],
    ],
)
def test_one_column_with_a_comma_on_every_line_is_read_whole(header, lines, save, read):
    assert read(save("a.csv", header + "\n".join(lines))) == lines


@pytest.mark.parametrize("top", ["", "who, note\n"])
def test_a_table_may_have_spaces_after_its_commas(top, save, read):
    rows = "".join(f"{'Ann' if top else n}, this is note {n} of mine\n" for n in range(4))
    assert read(save("a.csv", top + rows)) == [f"this is note {n} of mine" for n in range(4)]


def test_rows_without_text_are_counted(save):
    path = save("gaps.csv", table([HEADER, *ROWS, [5, "", "", "web"], [6, "", "NA", "web"], [7]]))
    (source,) = open_corpus(path).sources
    assert b"".join(source.blocks()).count(b"\n") == len(TEXTS)
    assert source.repairs == {"rows without text skipped": 3}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", FILES["commas.csv"] + '5,x,"never closed,web\n6,x,more,web\n', "line 6 .*quote"),
        ("a.csv", FILES["commas.csv"] + "5,x,one, two,web\n", "Line 6 .* 5 cells, not 4"),
        ("a.csv", "id,user\n1,ann\n2,bob\n", "Cannot tell which column"),
        ("a.csv", "id,text\n1,\n2,\n", "no text in its column text"),
        ("a.csv", "author,text\nAnn Lee,\nBob van Dam,\n", "no text in its column text"),
        ("a.csv", "author,body\nAnn Lee,\nBob Dam,\n", "no text in its column body"),
        ("a.csv", "1,2.5\n3,4.5\n", "numbers, not text"),
        ("a.jsonl", '{"author": "Ann van Dam", "text": ""}', "no text in its column text"),
        ("a.jsonl", FILES["objects.jsonl"] + '{"say": "cut', "Line 5 .*JSON"),
        ("a.json", json.dumps(TEXTS, indent=1)[:-9], "not valid JSON .*line 5"),
    ],
)
def test_a_broken_table_gets_a_message(name, content, message, save, read):
    with pytest.raises(NextwordError, match=message):
        read(save(name, content))


def test_format_overrides_the_name(save, read):
    assert read(save("a.csv", "a,b\nc,d\n"), format="text") == ["a,b", "c,d"]
    assert read(save("a.dat", FILES["commas.csv"]), format="csv") == TEXTS


@pytest.mark.parametrize(
    "lines",
    [
        ['"Come in," she said.', '"No," he said.'],
        ["Hello, text", "and more, of it"],
        ["{not json}", "at all"],
    ],
)
def test_prose_is_not_taken_for_a_table(lines, save, read):
    assert read(save("story.txt", "\n".join(lines))) == lines


def test_a_line_of_dialogue_is_not_taken_for_a_header(save, read):
    lines = ['"Hello!"', '"I did not expect to see you here."', '"Nor did I expect to come."']
    assert [line.strip('"') for line in read(save("play.txt", "\n".join(lines)))] == [
        line.strip('"') for line in lines
    ]
