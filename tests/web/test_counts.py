"""The counts on the page, and what reaches the owner of the app."""

import json

import pytest
from playwright.sync_api import expect


def counts(app):
    return app.page.locator(".counts dd").all_inner_texts()


@pytest.fixture
def rows(files):
    """Return the lines that the feedback file has gained, the last of each visit."""
    path = files / "feedback.jsonl"
    earlier = len(path.read_text().splitlines())
    return lambda: list(
        {
            row["visit"]: row for row in map(json.loads, path.read_text().splitlines()[earlier:])
        }.values()
    )


def test_the_counts_are_those_of_the_keys_and_the_words(app):
    app.type("See you tomo")
    app.press("Tab", ".")
    assert app.text == "See you tomorrow."
    assert counts(app) == ["1", "33%", "3 18%"]
    app.press("Control+z", "Control+z")
    assert counts(app) == ["0", "0%", "0"]
    app.press("Control+y", "Control+y")
    assert counts(app) == ["1", "33%", "3 18%"]
    app.type(" 3.50 we ")
    app.press("Backspace", "Space")
    assert counts(app) == ["1", "25%", "1 4%"], "26 characters from 25 keys, and 4 words."
    app.click("Clear")
    app.click("Thank you so…")
    assert counts(app) == ["1", "25%", "1 4%"]


def test_a_deleted_word_is_not_counted(app):
    app.type("the ca")
    app.press("Tab")
    app.press(*["Backspace"] * 4)
    assert counts(app) == ["0", "0%", "0"]


def test_counts_and_rating_reach_the_owner_without_the_text(app, rows):
    expect(app.page.get_by_text("Your text is never collected")).to_be_visible()
    app.type("we wel")
    app.press("Tab")
    assert counts(app) == ["1", "50%", "4 36%"]
    app.click("4 of 5", role="radio")
    [row] = [row for row in rows() if row["rating"]]
    assert "valid integer" in app.call("count", {"visit": row["visit"], "words": "typed text"})
    for field in ["visit", "model"]:
        report = {"visit": row["visit"], "model": "en", field: "typed text"}
        assert field in app.call("count", report)
    del row["time"], row["visit"]
    assert row == {"model": "en", "words": 2, "taken": 1, "keystrokes": 7, "saved": 4, "rating": 4}


def test_a_rating_counts_once_and_for_the_model_rated(app, rows):
    app.click("2 of 5", role="radio")
    for _ in range(2):
        app.reconnect()
        app.box.focus()
        app.type("a ")
    app.page.get_by_label("Model").select_option("de")
    expect(app.page.get_by_role("radio", checked=True)).to_have_count(0)
    app.click("5 of 5", role="radio")
    app.reconnect()
    rated = [(row["model"], row["rating"], row["keystrokes"]) for row in rows() if row["rating"]]
    assert rated == [("en", 2, 4), ("de", 5, 0)]
