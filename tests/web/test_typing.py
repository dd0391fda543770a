import re

import pytest
from playwright.sync_api import expect


def test_suggestions_follow_keys_cursor_and_count(app, english):
    def best(text, k=3, after=""):
        return [suggestion.word for suggestion in english.suggest(text, k, after=after)]

    app.type("the cat s")
    assert app.words == best("the cat s")
    app.press(*["ArrowLeft"] * 3)
    assert app.words == best("the ca", after="t s")
    app.press("ArrowLeft", "ArrowLeft")
    app.page.get_by_role("combobox", name="Suggestions").select_option("5")
    expect(app.slots).to_have_text(best("the ", 5, after="cat s"))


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


def test_a_confident_model_offers_a_phrase(app):
    app.type("thank y very")
    app.press(*["ArrowLeft"] * 5)
    expect(app.page.locator("#phrase")).to_be_hidden()
    app.press(*["Delete"] * 5)
    app.press("Alt+0")
    assert app.text.startswith("thank you very much ")
    expect(app.page.locator("#taken")).to_have_text(str(len(app.text.split()) - 1))


def test_why_shows_the_ngram_and_the_tree(app):
    app.type("the cat s")
    why = app.page.locator("#why")
    expect(why.locator(".reason").first).to_have_text("4-gram [start of line] the cat sat")
    expect(why.locator(".tree > li").first).to_contain_text(re.compile(r"sat.*on.*the", re.S))


def test_why_names_a_correction(app):
    app.type("zzz tomorow")
    reason = app.page.locator("#why .reason").first
    expect(reason).to_have_text("correction of “tomorow”; 1-gram without context")


@pytest.mark.parametrize("way", ["reload", "back"])
def test_the_page_comes_back_as_it_was(app, server, way):
    page = app.page
    page.get_by_label("Model").select_option("de")
    app.click("3 of 5", role="radio")
    app.click("Autocorrect", role="switch")
    app.box.focus()
    app.type("der H im")
    app.press(*["ArrowLeft"] * 3)
    if way == "back":
        page.goto(f"{server.url}api/health")
        page.go_back()
    else:
        page.reload()
    expect(app.slots.first).to_have_text("Hund")
    assert app.text == "der H im"
    expect(page.get_by_label("Model")).to_have_value("de")
    expect(page.locator("#hint")).to_contain_text("Type in German.")
    expect(page.get_by_label("3 of 5")).to_be_checked()
    expect(page.get_by_label("Autocorrect")).to_be_checked()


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
    for listed, ranked in [
        ("1,000\n2,500", ["1,000", "2,500"]),
        ("1,000, 3,500,cat", ["1,000", "3,500", "cat"]),
        ("yes, please\nno", ["no", "yes, please"]),
    ]:
        choices.fill(listed)
        for choice in ranked:
            app.page.locator("#ranking").get_by_text(choice, exact=True).wait_for()
        assert sorted(app.page.locator("#ranking .word").all_inner_texts()) == ranked
    choices.fill("a," * 101)
    expect(app.page.locator("#ranking")).to_have_text("That is 101 choices. Give at most 100.")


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
    app.page.get_by_role("button", name="Undo").tap()
    assert app.text == "the ca"
    expect(app.box).to_be_focused()
    for tab in app.page.get_by_role("tab").all():
        tab.tap()
        assert app.page.evaluate("document.documentElement.scrollWidth") == 320
    loaded = app.page.evaluate("performance.getEntriesByType('resource').map(file => file.name)")
    assert loaded
    assert all(address.startswith(server.url) for address in loaded)


def test_long_words_are_shown_whole_on_a_phone(visit, server):
    app = visit(server.url, viewport={"width": 390, "height": 700}, is_mobile=True, has_touch=True)
    app.type("our responsib")
    assert len(app.words) == 3
    is_cut = (
        "(word) => word.scrollWidth > word.clientWidth || word.scrollHeight > word.clientHeight + 1"
    )
    assert not any(word.evaluate(is_cut) for word in app.slots.all())


@pytest.mark.parametrize(
    "failure", ["hold()", "socket.close(), Shiny.shinyapp.reconnect = () => {}, 0"]
)
def test_a_server_that_hangs_or_stops_is_plain_to_see_and_typing_goes_on(app, failure):
    app.type("the ca")
    place = app.box.bounding_box()
    app.page.evaluate(failure)
    app.page.keyboard.type("x")
    app.page.keyboard.press("Tab")
    app.page.keyboard.type(" on")
    expect(app.page.locator("#offline")).to_be_visible()
    expect(app.page.locator(".suggestion").first).to_have_css("opacity", "0.45")
    assert (app.text, app.box.bounding_box()) == ("the cax on", place)
    if failure == "hold()":
        app.page.evaluate("release()")
        expect(app.page.locator("#offline")).to_be_hidden()
        expect(app.page.locator(".suggestion").first).to_have_css("opacity", "1")


def test_text_and_blocks_outlast_a_lost_connection(app):
    app.type("the ca")
    app.click("Never suggest cat")
    app.page.evaluate("socket.close()")
    app.page.locator("#offline").wait_for()
    app.page.locator("#offline").wait_for(state="hidden")
    app.settle()
    app.press("Tab")
    assert app.text == "the car "
