import itertools
import json
import math
import random

import numpy as np
import pytest
from language_samples import SAMPLES
from reference import zipf_lines

import nextword
from nextword.exploration import survey
from nextword.exploration.sections import quality
from nextword.exploration.wording import percent


def texts(entries):
    return [entry["text"] for entry in entries]


def test_stop_words_and_stems(explored):
    whole = explored({"a": ["the dog runs", "the dogs ran", "the Dog is running"]}).figures["all"]
    assert texts(whole["top_words"])[:2] == ["the", "dog"]
    assert texts(whole["top_content_words"])[:2] == ["dog", "dogs"]
    assert whole["top_stems"][0] == {"text": "dog", "count": 3, "forms": ["dog", "dogs"]}
    assert whole["stop_word_share"] == 0.4
    assert whole["coverage"]["words"]["needed"][0] == 2
    assert whole["coverage"]["stemmed"]["covered_by_as_many"][0] == 0.6


def test_words_keep_their_letters(explored):
    report = explored({"a": ["Die Straße ist weiß", "die straße"]}, lang="de")
    assert report.tables["words"]["text"] == ["die", "straße", "ist", "weiß"]


def test_the_long_tail(explored):
    whole = explored({"a": ["we go together"] * 60 + ["we go togehter", "zebra"]}).figures["all"]
    assert whole["seen_once"]["examples"] == ["togehter", "zebra"]
    assert whole["misspellings"]["examples"] == [
        {"text": "togehter", "correction": "together", "count": 1}
    ]
    assert whole["coverage"]["corrected"]["distinct"] == whole["distinct_words"] - 1


def test_foreign_lines_and_scripts(explored):
    lines = SAMPLES["en"] * 6 + SAMPLES["de"][:1] + SAMPLES["ru"][:1]
    whole = explored({"a": lines}).figures["all"]
    foreign = whole["foreign"]
    assert (foreign["estimated"], foreign["share_of_lines"]) == (False, 0.1)
    assert foreign["share_of_words"] == pytest.approx((13 + 9) / whole["words"])
    examples = {entry["language"]: entry["examples"] for entry in foreign["languages"]}
    assert examples == {"de": SAMPLES["de"][:1], "ru": SAMPLES["ru"][:1]}
    assert [(s["script"], s["words"]) for s in whole["scripts"]][1:] == [("Cyrillic", 9)]


def test_samples_are_weighted_by_source_and_say_that_they_are_samples(explored, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLED_LINES", 20)
    report = explored({"glad": ["I love this"] * 90, "sad": ["I hate this"] * 10})
    glad, sad = (source["sentiment"] for source in report.figures["sources"])
    assert (glad["estimated"], glad["positive"]) == (True, 1)
    assert (sad["estimated"], sad["negative"]) == (False, 1)
    assert report.figures["all"]["sentiment"]["positive"] == pytest.approx(0.9)
    assert "Estimated from a sample of 20 lines" in report.html


def test_keyness_and_overlap(explored):
    sources = {"a": ["tea cake"] * 30 + ["rain cake"], "b": ["rain cake"] * 30 + ["tea sun"]}
    first, second = explored(sources).figures["sources"]
    assert (texts(first["keywords"]), texts(second["keywords"])) == (["tea"], ["rain"])
    expected = 2 * (30 * math.log(30 / 15.5) + math.log(1 / 15.5))
    assert first["keywords"][0]["log_likelihood"] == pytest.approx(expected)
    assert first["keywords"][0]["times_as_frequent"] == pytest.approx(30)
    assert second["overlap"][0] == {
        "source": "a",
        "shared_words": 3,
        "share_of_vocabulary": 0.75,
        "share_of_text": 61 / 62,
    }
    assert (first["words_in_one_source"], second["words_in_one_source"]) == (0, 1)


def test_collocations_and_correlations(explored):
    draw = random.Random(0)
    lines = [
        f"salt {line} pepper" if draw.random() < 0.2 else f"{line} hong kong"
        for line in zipf_lines(400, 30)
    ]
    whole = explored({"a": lines}).figures["all"]
    count = sum("hong" in line for line in lines)
    assert whole["collocations"][0] == {"text": "hong kong", "count": count, "dice": 1}
    pairs = [sorted(pair["words"]) for pair in whole["correlations"]]
    assert pairs[0] == ["pepper", "salt"]
    assert ["hong", "kong"] not in pairs
    for pair in whole["correlations"]:
        presence = [[word in line.split() for line in lines] for word in pair["words"]]
        assert pair["phi"] == pytest.approx(np.corrcoef(presence)[0, 1])
        assert pair["lines"] == np.all(presence, axis=0).sum()


def test_branches_take_in_trigrams_seen_once(explored):
    lines = ["He said no", "he said yes", "he said yes", "he ran. Home", "she sang"]
    he, she = explored({"a": lines}, table_rows=1).figures["all"]["branches"]
    assert (he["text"], he["count"], texts(she["next"])) == ("he", 4, ["sang"])
    shape = [
        (n["text"], n["count"], [(m["text"], m["count"]) for m in n["next"]]) for n in he["next"]
    ]
    assert shape == [("said", 3, [("yes", 2), ("no", 1)]), ("ran", 1, [])]
    chosen = explored({"a": lines}, branch="Said,walrus").figures["all"]["branches"]
    assert [(tree["text"], tree["count"]) for tree in chosen] == [("said", 3), ("walrus", 0)]


def test_branches_add_no_rows_to_the_tables(explored):
    lines = ["he said yes", "he said yes", "he ran home", "we sang"]
    assert explored({"a": lines}, table_rows=9).tables["2grams"]["text"] == ["he said", "said yes"]


def test_the_advised_command_turns_a_switch_off_by_its_name(explored):
    figures = explored({"a": ["good day"]}, repair=False).figures
    assert figures["advice"]["command"].endswith(" --no-repair")
    assert figures["options"][-1] == "--no-repair"


def test_duplicates_are_found_across_sources(explored, monkeypatch):
    monkeypatch.setattr(quality, "_DIGESTS_AT_ONCE", 2)
    sources = {"a": ["good day", "", "", "good day ", "one"], "b": ["good day", "two", "one"]}
    figures = explored(sources).figures
    assert [source["duplicates"]["lines"] for source in figures["sources"]] == [1, 0]
    assert figures["all"]["duplicates"] == {
        "lines": 3,
        "share": 0.5,
        "examples": [{"text": "good day", "count": 3}, {"text": "one", "count": 2}],
    }


def test_spam_and_repairs(explored):
    advert = "visit our shop for cheap watches and free delivery today"
    lines = [f"{line}. {advert}" for line in zipf_lines(9, 500)]
    lines += [f"at the end of the day {line}" for line in zipf_lines(20, 500)]
    lines += [f"{word}: {'buy now ' * 10}" for word in ("hats", "caps", "ties", "bags", "toys")]
    lines += ["a\0b"]
    whole = explored({"a": lines}).figures["all"]
    assert whole["stock_phrases"] == [
        {"text": advert, "count": 9},
        {"text": "buy now buy now buy now …", "count": 5},
    ]
    assert whole["repairs"] == {"control bytes read as spaces": 1}


def test_profanity_is_masked_everywhere_but_in_the_tables(explored):
    lines = ["he said bullshit to the Bullshit of all the bullshit here"] * 60 + ["bullsiht"]
    report = explored({"a": lines, "b": ["she said good day to me"] * 9})
    assert report.figures["all"]["profanity"]["words"] == 180
    assert "b*******" in report.html
    assert "bulls" not in (report.html + json.dumps(report.figures)).lower()
    assert "bullshit" in report.tables["words"]["text"]
    shown = explored({"a": lines}, show_profanity=True).figures["all"]
    assert shown["top_words"][0]["text"] == "bullshit"


def test_no_phrase_or_tree_completes_an_offensive_phrase(explored):
    lines = ["you should kill yourself now"] * 9 + ["help yourself"] * 9
    whole = explored({"a": lines}, branch="should,help").figures["all"]
    assert "kill yourself" not in json.dumps(whole)
    assert "you should kill y******* now" in texts(whole["duplicates"]["examples"])
    should, helped = whole["branches"]
    assert texts(should["next"][0]["next"]) == ["y*******"]
    assert texts(helped["next"]) == ["yourself"]
    assert "kill yourself" in explored({"a": lines}, show_profanity=True).html


def test_a_language_without_a_list_is_not_called_clean(explored):
    report = explored({"a": ["dit is een mooie dag"]}, lang="nl")
    assert "no list of offensive words for Dutch" in " ".join(report.findings)
    assert not any(claim in report.html for claim in ("None of the listed", "phrases are masked"))
    assert "no list" not in explored({"a": SAMPLES["en"]}).html


def test_findings_follow_the_figures(explored):
    long, short = ["the tide came in over the sand " * 3] * 70, ["good morning"] * 70
    findings = " ".join(explored({"long": long, "short": short}).findings)
    assert "10.5 times as long in long as in short" in findings
    assert "98.6% of the lines repeat" in findings
    plain = " ".join(explored({"a": SAMPLES["en"]}).findings)
    assert not any(claim in plain for claim in ("repeat", "offensive", "repaired", "as long"))


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["en_US.blogs", "en_US.news"], ["blogs", "news"]),
        (["All", "=1+1;x"], ["All (1)", "_1_1_x"]),
        ([f"{folder}/{n}" for folder in ("neg", "pos") for n in range(5)], ["neg", "pos"]),
        (list("abcdefghij"), [*"defghij", "3 others"]),
    ],
)
def test_many_sources_are_pooled_and_all_get_short_labels(explored, names, labels):
    figures = explored({name: ["hello"] * size for size, name in enumerate(names, 1)}).figures
    assert [source["label"] for source in figures["sources"]] == labels
    assert sum(source["words"] for source in figures["sources"]) == sum(range(len(names) + 1))


def test_threads_change_nothing_and_the_seed_only_samples(explored):
    sources = {"a": zipf_lines(300, 2000)}
    one, two = (explored(sources, threads=threads).figures for threads in (1, 2))
    other = explored(sources, seed=1).figures["all"]
    assert one == two
    assert other["ngrams"] == one["all"]["ngrams"]
    assert other["seen_once"]["examples"] != one["all"]["seen_once"]["examples"]


def test_shares_are_never_rounded_to_nothing_or_to_all():
    written = list(map(percent, [0, 1e-7, 0.00123, 0.5, 0.99999, 1]))
    assert written == ["0%", "under 0.001%", "0.12%", "50.0%", "over 99.9%", "100%"]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["... 12", "?!"], {}, "has no words"),
        (["hello"], {"sample": 1e-9}, "has no words"),
        (["hello"], {"branch": "42"}, "--branch takes words"),
        (["hello"], {"table_rows": 0}, "--table-rows"),
        (["hello"], {"threads": 0}, "threads"),
        (["hello"], {"colour": "red"}, "no option 'colour'"),
    ],
)
def test_faults_are_explained(lines, options, message):
    with pytest.raises(nextword.NextwordError, match=message):
        nextword.explore(itertools.chain(lines), **options)
