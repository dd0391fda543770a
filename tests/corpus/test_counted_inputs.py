import json
from collections import Counter

import pytest

from nextword import NextwordError
from nextword.corpus import Reading, open_corpus

WORDS = [("the", 1200), ("of", 70), ("über", 3)]
QUERIES = [("iphone 15", 40), ("air max 90", 1200), ("usb cable", 3), ("red shoes", 5)]


def counted(path, **options):
    (source,) = open_corpus(path, Reading(**options)).sources
    return [
        pair
        for block in source.counted_blocks()
        for pair in zip(block.text.decode().splitlines(), block.line_counts.tolist(), strict=True)
    ]


def notes(path):
    return " ".join(open_corpus(path).notes(uses_counts=True))


@pytest.mark.parametrize("rows", [WORDS, QUERIES])
@pytest.mark.parametrize(
    ("name", "top", "row"),
    [
        ("a.txt", "", "{0} {1}"),
        ("a.txt", "", "{0} {1:,}"),
        ("a.txt", "", "{1:7} {0}"),
        ("a.txt", "", "{1}\t{0}"),
        ("a.txt", "", "{0},{1}"),
        ("a.txt", "My list\n\n", "{0}\t{1}"),
        ("a.txt", "", "7\t{0}\t{1}"),
        ("a.txt", "query,searches\n", '"{0}",{1}'),
        ("a.tsv", "# A comment\n\n", "{0}\t{1:,}\tnoun"),
        ("a.tsv", "word\tfreq\n", "{0}\t{1}.0"),
        ("a.csv", "", "{0},{1}"),
        ("a.csv", "term;n\n", "{0};{1:.3e}"),
        ("a.csv", "id,Count,term\n", "5,{1},{0}"),
        ("a.jsonl", "", '{{"term": "{0}", "count": {1}}}'),
    ],
)
def test_evident_counts_are_used_and_reported(save, rows, name, top, row):
    path = save(name, top + "".join(row.format(*pair) + "\n" for pair in rows))
    assert counted(path) == rows
    assert any(sign in notes(path) for sign in ("with counts", "counted lines", "as often as"))
    assert "each row once" in " ".join(open_corpus(path).notes())


def test_keymans_list_may_lack_counts(save):
    path = save("wordlist.tsv", "\ufeff# Words\r\nalone\r\nthe\t50\r\nof\t\ta comment\r\nto\t9\r\n")
    assert counted(path, format="frequencies") == [("alone", 1), ("the", 50), ("of", 1), ("to", 9)]
    assert counted(path) == counted(path, format="frequencies")


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.csv", "text,hits\nwe like it,4\nwe do not,90\n", "column hits"),
        ("a.csv", "text,count,freq\nwe like it,4,4\nwe do not,90,1\n", "column count or freq"),
        ("a.csv", "text,frequency\nwe like it,0.25\nwe do not,0.75\n", "column frequency"),
        ("a.txt", "we like it 4\nwe do not 5\nwho knows 2\n", "--format frequencies"),
        ("a.txt", "the 0.25\nof 0.12\nand 0.11\n", "--format frequencies"),
    ],
)
def test_doubtful_counts_get_a_message(save, name, content, advice):
    path = save(name, content)
    assert {count for _, count in counted(path)} == {1}
    assert advice in notes(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "1 In the beginning\n2 And then\n3 At last\n"),
        ("a.tsv", "".join(f"{9000 - 7 * row}\tpost {row} of ours\n" for row in range(30))),
        ("a.tsv", "".join(f"{row**3 + 1}\tpost {row} of ours\n" for row in range(30))),
        ("a.txt", "gate 7\ngate 90\ngate 2\n"),
        ("a.tsv", "a fine film\t1\na dull film\t0\nnot for me\t0\n"),
        ("a.tsv", "ann\t50\tit was a fine film\nbob\t2\tit was a dull film\n"),
        ("a.csv", "id,text,stars\n900,we like it,5\n2,we do not,1\n"),
    ],
)
def test_other_numbers_are_no_counts(save, name, content):
    assert {count for _, count in counted(save(name, content))} == {1}


def test_the_column_can_be_named_or_refused(save):
    path = save("a.csv", "text,count,hits\nwe like it,4,0\nwe do not,90,7\nwho knows,1,\n")
    assert counted(path, count_column="hits") == [("we do not", 7), ("who knows", 1)]
    assert counted(path, count_column=3) == counted(path, count_column="hits")
    assert {count for _, count in counted(path, count_column="none")} == {1}
    with pytest.raises(NextwordError, match=r"no column of counts 'hit'.*count, hits"):
        counted(path, count_column="hit")


@pytest.mark.parametrize("count", ["-3", "2.5", "many", "1e+99"])
def test_a_bad_count_is_named(save, count):
    path = save("a.json", json.dumps([{"text": "we like it", "hits": count}]))
    with pytest.raises(NextwordError, match="count of 'we like it' is"):
        counted(path, count_column="hits")


def test_a_sample_thins_the_counts(save):
    path = save("a.csv", "text,count\nwe like it,1000000\n")
    assert counted(path, sample=0.1)[0][1] == pytest.approx(100_000, rel=0.02)


def test_a_frame_or_a_counter_has_counts_too():
    texts, counts = map(list, zip(*QUERIES, strict=True))
    assert counted({"query": texts, "searches": counts}) == QUERIES
    assert counted({"query": texts, "hits": counts}, count_column="hits") == QUERIES
    assert counted(Counter(dict(WORDS))) == WORDS


def test_groups_keep_their_counts(save):
    path = save("a.csv", "text,count,shop\nwe like it,4,a\nnot so,0,a\nwe do not,90,a\n")
    assert counted(path, by="shop") == [("we like it", 4), ("we do not", 90)]


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\nquery;searches\nlamp;40\nusb cable;N/A\n",
        "Top 2\n\nquery,searches,day\nlamp,40,2024-01-05\nusb cable,1,2024-01-06\nTotal,41,\n",
        "user,Query,count\nann,lamp,40\nbob,usb cable,1\n",
    ],
)
def test_a_spreadsheets_extras_are_not_counted(save, content):
    assert counted(save("a.csv", content)) == [("lamp", 40), ("usb cable", 1)]


def test_a_count_column_that_no_input_has_is_an_error(save):
    with pytest.raises(NextwordError, match="not a table with a column 'hits'"):
        counted(save("a.txt", "we like it\n"), count_column="hits")
