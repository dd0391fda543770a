import json
import random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import nextword
from nextword import NextwordError
from nextword.corpus import Reading, groups, open_corpus
from nextword.corpus.lines import lines_of

COLUMNS = {
    "id": [1, 2, 3, 4, 5],
    "source": ["news", "blogs", None, "news", "blogs"],
    "body": [
        "The vote was put off",
        "We baked bread,\nand ate it",
        "Nobody owns this line",
        "Prices rose again in May",
        None,
    ],
}
GROUPS = {
    "blogs": ["We baked bread, and ate it"],
    "news": ["The vote was put off", "Prices rose again in May"],
    "no source": ["Nobody owns this line"],
}
WRITERS = {
    "t.csv": lambda frame, path: frame.to_csv(path),
    "t.tsv.gz": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "t.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "t.json": lambda frame, path: frame.to_json(path, orient="records"),
    "t.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "t.parquet": lambda frame, path: frame.astype({"source": "category"}).to_parquet(path),
}


def grouped(inputs, **options):
    corpus = open_corpus(inputs, Reading(**options))
    return {source.name: list(lines_of(source.blocks())) for source in corpus.sources}


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("column", [None, "body"])
def test_a_frame_is_split_by_a_column(make, column):
    assert grouped(make(COLUMNS), column=column, by="source") == GROUPS


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_file_is_split_as_its_frame_is(name, tmp_path):
    WRITERS[name](pd.DataFrame(COLUMNS), tmp_path / name)
    assert grouped(tmp_path / name, by="source") == GROUPS
    assert list(grouped(tmp_path / name, by="id")) == ["1", "2", "3", "4"]
    corpus = open_corpus(tmp_path / name, Reading(by="source"))
    assert corpus.notes() == [f"Read column body of {tmp_path / name}."]
    assert corpus.repairs() == {"rows without text skipped": 1}
    with pytest.raises(NextwordError, match="'kind'"):
        grouped(tmp_path / name, by="kind")


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_nested_records_are_split_by_a_field_at_any_depth(suffix, tmp_path):
    def message(role, name, text):
        return {"content": text, "role": role, "user": {"name": name}}

    ask, answer, thanks = "where is my order", "it is on its way", "thank you so much"
    chats = [
        {"messages": [message("user", "A", ask), message("agent", "B", answer)], "day": 10},
        {"messages": [message("user", "B", thanks)], "day": 9},
    ]
    path = tmp_path / f"chats.{suffix}"
    path.write_text("\n".join(map(json.dumps, chats)))
    if suffix == "parquet":
        pd.DataFrame(chats).to_parquet(path)
    for by in ("role", "messages.role"):
        assert grouped(path, by=by) == {"agent": [answer], "user": [ask, thanks]}
    assert grouped(path, by="user.name") == {"A": [ask], "B": [answer, thanks]}
    assert list(grouped(path, by="day").items()) == [("9", [thanks]), ("10", [ask, answer])]


def test_groups_span_tables_and_other_inputs_stay_whole(tmp_path):
    for name in ("a.csv", "b.csv"):
        pd.DataFrame(COLUMNS).to_csv(tmp_path / name)
    (tmp_path / "c.txt").write_text("a line of its own\n")
    doubled = {name: lines * 2 for name, lines in GROUPS.items()}
    plain = {str(tmp_path / "c.txt"): ["a line of its own"]}
    assert grouped(tmp_path, by="source") == doubled | plain
    assert grouped(tmp_path, by="source", first_lines=1)["news"] == GROUPS["news"][:1]
    assert len(grouped(tmp_path, by="source", sample_lines=3)["news"]) == 3


def test_groups_agree_with_pandas_across_many_blocks(monkeypatch):
    monkeypatch.setattr(groups, "BLOCK_SIZE", 100)
    kinds = random.Random(0).choices("abcdefg", k=500)
    frame = pd.DataFrame({"kind": kinds, "text": [f"línea número {n}" for n in range(500)]})
    assert grouped(frame, by="kind") == frame.groupby("kind")["text"].agg(list).to_dict()


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        (COLUMNS, {"by": "kind"}, "no column 'kind'. Give by= one of: id, source, body"),
        (COLUMNS, {"column": "text"}, "no column 'text'. Give column= one of"),
        (COLUMNS, {"by": "id"}, "over 3 different values"),
        (COLUMNS | {"source": ["news"]}, {"by": "source"}, "differ in length"),
        (pd.Series(COLUMNS["body"]), {"by": "source"}, "--by splits a table"),
        (
            pd.DataFrame([["a b c", "d e f"]], columns=["text", "text"]),
            {"column": "text"},
            "Rename",
        ),
        (pd.DataFrame(), {}, "no columns"),
        (pd.DataFrame({"text": []}), {}, "empty"),
    ],
)
def test_bad_frames_get_a_message(inputs, options, message, monkeypatch):
    monkeypatch.setattr(groups, "MAX_GROUPS", 3)
    with pytest.raises(NextwordError, match=message):
        grouped(inputs, **options)


def test_a_lazy_frame_is_refused():
    with pytest.raises(NextwordError, match="collect"):
        grouped(pl.LazyFrame(COLUMNS))


def test_a_report_compares_groups_under_their_own_names():
    sites = [f"site{n}.com/a" for n in range(10)]
    frame = pd.DataFrame({"site": sites + sites[:7], "text": "we went to the shop"})
    figures = nextword.explore(frame, column="text", by="site", lang="en").figures
    assert [source["label"] for source in figures["sources"]] == [*sites[:7], "3 others"]
    assert (figures["all"]["lines"], figures["all"]["files"]) == (17, 1)


def test_labels_keep_their_signs_but_open_no_formula():
    values = ["C++", "Q&A", "$5 or $6", "x;=1", "All", 3.0]
    report = nextword.explore({"text": ["we went home"] * 6, "tag": values}, by="tag", lang="en")
    labels = ["3", "$5 or $6", "All (3)", "C++", "Q&A", "x__1"]
    assert report.tidy["summary"]["source"] == [*labels, "All"]
    assert list(report.tables["words"])[2:] == [f"count in {label}" for label in labels]


def test_evaluation_has_figures_for_each_group(everyday):
    figures = nextword.evaluate(everyday, pd.DataFrame(COLUMNS), reading=Reading(by="source"))
    assert {one["name"]: one["lines"] for one in figures["files"]} == {
        name: len(lines) for name, lines in GROUPS.items()
    }
