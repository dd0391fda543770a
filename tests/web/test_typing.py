import json
import re

import pytest
from playwright.sync_api import expect


def test_suggestions_follow_keys_cursor_and_count(app, english):
    def best(text, k=3):
        return [suggestion.word for suggestion in english.suggest(text, k)]

    app.type("the cat s")
    assert app.words == best("the cat s")
    app.press(*["ArrowLeft"] * 3)
    assert app.words == best("the ca")
    app.press("ArrowLeft", "ArrowLeft")
    app.page.get_by_role("combobox", name="Suggestions").select_option("5")
    expect(app.slots).to_have_text(best("the ", 5))


def test_each_way_of_taking_a_word_can_be_undone(app):
    app.type("😀\nthe ca")
    for take, word in [
        (lambda: app.press("Tab"), "cat"),
        (lambda: app.press("Alt+2"), "car"),
        (lambda: app.click("cake"), "cake"),
    ]:
        take()
        assert app.text == f"😀\nthe {word} "
        app.press("Control+z")
        assert app.text == "😀\nthe ca"
    expect(app.page.locator("#taken")).to_have_text("0")


def test_a_taken_word_is_an_undo_step_of_its_own(app):
    app.type("the cat ")
    app.press("Tab")
    app.press("Tab")
    app.type("t")
    for text in ["the cat sat on ", "the cat sat ", "the cat "]:
        app.press("Control+z")
        assert app.text == text


def test_spacing_and_punctuation(app):
    for typed, then, result in [
        ("the ca", ".", "the cat."),
        ("the ca", " is", "the cat is"),
        ("the ca", "\n", "the cat\n"),
        ("the ca", '"', 'the cat "'),
        ('she said "hel', '"', 'she said "hello"'),
    ]:
        app.click("Clear")
        app.type(typed)
        app.press("Tab")
        app.type(then)
        assert app.text == result
    app.type(".")
    first = app.words[0]
    app.press("Tab")
    assert app.text == f'she said "hello". {first} '


def test_the_text_after_the_cursor_is_kept(app):
    app.type("the ca sat")
    app.press(*["ArrowLeft"] * 4)
    app.press("Tab")
    assert app.text == "the cat sat"
    app.type(",")
    assert app.text == "the cat, sat"


@pytest.mark.parametrize(("keys", "result"), [("ca", "the cat "), ("wel", "the wel")])
def test_a_stale_word_is_taken_only_if_it_still_fits(app, keys, result):
    app.type("the ")
    assert app.words[0] == "cat"
    app.page.evaluate("hold()")
    app.page.keyboard.type(keys)
    app.page.keyboard.press("Tab")
    assert app.text == f"the {keys}"
    app.page.evaluate("release()")
    app.settle()
    assert app.text == result


def test_a_confident_model_offers_a_phrase(app):
    app.type("thank y")
    app.press("Alt+0")
    assert app.text.startswith("thank you very much ")
    expect(app.page.locator("#taken")).to_have_text(str(len(app.text.split()) - 1))


def test_why_shows_the_ngram_and_the_tree(app):
    app.type("the cat s")
    why = app.page.locator("#why")
    expect(why.locator(".reason").first).to_have_text("4-gram [start of line] the cat sat")
    expect(why.locator(".tree > li").first).to_contain_text(re.compile(r"sat.*on.*the", re.S))


def test_counts_and_rating_reach_the_owner_without_the_text(app, files):
    expect(app.page.get_by_text("Your text is never collected")).to_be_visible()
    app.type("we wel")
    app.press("Tab")
    expect(app.page.locator(".counts dd")).to_have_text(["1", "50%", "4 36%"])
    app.click("4 of 5", role="radio")
    [row] = [
        row
        for row in map(json.loads, (files / "feedback.jsonl").read_text().splitlines())
        if row["rating"]
    ]
    del row["time"], row["visit"]
    assert row == {"model": "en", "words": 2, "taken": 1, "keystrokes": 7, "saved": 4, "rating": 4}
    assert "valid integer" in app.call("count", {"words": "typed text"})


def test_examples_copy_and_clear(visit, server):
    app = visit(server.url, permissions=["clipboard-read"])
    app.click("Thank you so…")
    app.click("Copy")
    assert app.page.evaluate("navigator.clipboard.readText()") == "Thank you so "
    app.click("Clear")
    assert app.text == ""
    app.press("Control+z")
    assert app.text == "Thank you so "


def test_switching_models(app):
    app.type("der H")
    app.page.get_by_label("Model").select_option("de")
    expect(app.slots.first).to_have_text("Hund")
    expect(app.page.locator("#hint")).to_contain_text("Type in German.")
    expect(app.page.get_by_role("button", name="Guten Mor…")).to_be_visible()


def test_choices_are_ranked_and_stay_text(app):
    app.click("Choices", role="tab")
    app.page.get_by_role("textbox", name="Phrase").fill("sat on the")
    choices = app.page.get_by_role("textbox", name="Choices")
    choices.fill("<img src=x>, mat")
    expect(app.page.locator("#ranking .word")).to_have_text(["mat", "<img src=x>"])
    choices.fill("a," * 101)
    expect(app.page.locator("#ranking")).to_contain_text("at most 100")


def test_the_keyboard_alone_reaches_everything(app):
    app.type("the ca")
    expect(app.page.locator("#spoken")).to_have_text("Suggestions: cat, car, cake")
    app.press("Escape", "Tab", "Tab", "Enter")
    assert app.text == "the car "
    app.press("Shift+Tab", "Tab", "Tab")
    assert app.text == "the car ", "Tabbing through the box takes no word."
    app.page.get_by_role("tab", name="Type").focus()
    app.press("ArrowLeft")
    expect(app.page.frame_locator("iframe").get_by_role("heading")).to_have_text("Findings")
    assert app.page.evaluate("document.querySelector('iframe').contentDocument") is None


def test_on_a_phone_and_offline(visit, server):
    phone = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
    app = visit(server.url, **phone)
    app.type("the ca")
    app.slots.nth(1).tap()
    assert app.text == "the car "
    expect(app.box).to_be_focused()
    for tab in app.page.get_by_role("tab").all():
        tab.tap()
        assert app.page.evaluate("document.documentElement.scrollWidth") == 320
    loaded = app.page.evaluate("performance.getEntriesByType('resource').map(file => file.name)")
    assert loaded
    assert all(address.startswith(server.url) for address in loaded)


def test_text_and_blocks_outlast_a_lost_connection(app):
    app.type("the ca")
    app.click("Never suggest cat")
    app.page.evaluate("socket.close()")
    app.page.locator("#offline").wait_for()
    app.page.locator("#offline").wait_for(state="hidden")
    app.settle()
    app.press("Tab")
    assert app.text == "the car "
