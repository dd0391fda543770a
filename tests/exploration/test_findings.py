"""A finding rests neither on one line nor on chance."""

import random

from reference import zipf_lines

from nextword.exploration import survey

ADVERT = "visit our shop for cheap watches and free delivery today"


def said(report):
    return " ".join(report.findings)


def test_one_line_is_not_boilerplate_nor_the_commonest_phrase(explored):
    stutters = ["tuo " * 40, f"{ADVERT} " * 12]
    report = explored({"a": zipf_lines(900, 5000) + stutters})
    assert report.figures["all"]["stock_phrases"] == []
    assert not any(claim in said(report) for claim in ("boilerplate", "tuo", "shop"))


def test_copies_of_one_line_are_duplicates_and_not_boilerplate(explored):
    whole = explored({"a": [ADVERT] * 20, "b": [ADVERT] * 20}).figures["all"]
    assert (whole["stock_phrases"], whole["duplicates"]["lines"]) == ([], 39)


def test_boilerplate_is_counted_in_lines_across_sources(explored):
    lines = [f"{line} end. {ADVERT}. {ADVERT}" for line in dict.fromkeys(zipf_lines(30, 500))]
    report = explored({"a": lines[:3], "b": lines[3:12]})
    assert f"boilerplate. “{ADVERT}” recurs in 12 lines" in said(report)
    assert [len(source["stock_phrases"]) for source in report.figures["sources"]] == [0, 1]


def test_one_line_does_not_mark_a_source(explored):
    lines = zipf_lines(200, 50)
    assert "differ" not in said(explored({"a": [*lines, "tea cake jam " * 50], "b": lines}))
    spread = [f"{line} tea cake jam" for line in lines]
    assert "“cake”, “jam” and “tea” mark a" in said(explored({"a": spread, "b": lines}))


def test_a_source_of_one_line_has_no_typical_length(explored):
    assert "as long" not in said(explored({"a": ["so it goes " * 30], "b": ["good day"] * 50}))


def test_only_a_clear_lead_in_tone_is_named_whatever_the_seed(explored, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLED_LINES", 450)

    def lines(glad):
        return random.Random(0).sample(["I love this"] * glad + ["I hate this"] * (600 - glad), 600)

    for seed in range(4):
        findings = said(explored({"a": lines(480), "b": lines(470), "c": lines(60)}, seed=seed))
        assert "The tone is darkest in c." in findings
        assert "brightest" not in findings
    assert "brightest in a and darkest in c" in said(explored({"a": lines(480), "c": lines(60)}))


def test_only_a_clear_lead_in_profanity_is_named(explored):
    def findings(other):
        rude, clean = ["what bullshit"], ["good day"]
        return said(
            explored({"a": rude * 60 + clean * 40, "b": rude * other + clean * (100 - other)})
        )

    assert "highest" not in findings(58)
    assert "highest in a" in findings(2)
