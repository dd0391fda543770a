import sqlite3
from contextlib import closing
from random import Random
from urllib.parse import urlsplit

import pytest
from editing.typing_reference import contents, some_text, text_of, typed_spans
from playwright.sync_api import expect
from web.serving import serving
from web.test_words import listed

from nextword.personal.recounting import Receipt
from nextword.personal.text_counts import TextCounts

PASTE = """(text) => {
  const box = document.getElementById("text");
  box.dispatchEvent(new InputEvent("beforeinput", { inputType: "insertFromPaste" }));
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
}"""


def select(app, start, end):
    offsets = [len(app.text[:at].encode("utf-16-le")) // 2 for at in (start, end)]
    app.box.evaluate("(box, range) => (box.focus(), box.setSelectionRange(...range))", offsets)


@pytest.mark.parametrize("seed", range(3))
def test_any_editing_equals_learning_the_final_text_once(owner, english, tmp_path, seed):
    random, characters, is_paused = Random(seed), [], False
    for _ in range(12):
        step = random.choice(["type", "type", "type", "paste", "pause", "undone", "reload"])
        start = random.choice([len(characters), random.randint(0, len(characters))])
        end, text = min(start + random.choice([0, 6]), len(characters)), some_text(random)
        select(owner, start, end)
        if step == "pause":
            owner.page.locator("#paused").evaluate("(box) => box.click()")
            is_paused = not is_paused
        elif step == "reload":
            owner.page.reload()
            owner.page.evaluate("firstAnswer()")
        elif step == "type":
            owner.page.keyboard.insert_text(text)
        else:
            owner.page.evaluate(PASTE, text)
        if step == "undone":
            owner.press("Control+z")
        elif step in ("type", "paste"):
            characters[start:end] = [(one, step == "type" and not is_paused) for one in text]
        owner.call("export", {})
        expect(owner.page.locator("#paused")).to_be_checked(checked=is_paused)
    assert owner.text == text_of(characters)
    with english.session(tmp_path / "once.db") as once:
        once.relearn(TextCounts(owner.text, typed_spans(characters)), Receipt(), once.state())
        assert contents(owner.call("export", {})) == contents(once.export())


def test_a_draft_is_taken_back_after_a_reload_or_a_lost_connection(owner, files):
    owner.type("red cat flowers")
    assert listed(owner) == {"red": 1, "cat": 1, "flowers": 1}
    owner.page.reload()
    owner.page.evaluate("firstAnswer()")
    owner.reconnect()
    owner.press(*["Backspace"] * len("flowers"))
    assert listed(owner) == {"red": 1, "cat": 1}
    assert b"flowers" not in (files / "me.db").read_bytes()


def test_a_pause_elsewhere_is_shown_and_obeyed(owner, english, files):
    with english.session(files / "me.db") as other:
        for paused, text in [(True, "cat "), (False, "red ")]:
            other.paused = paused
            expect(owner.page.locator("#paused")).to_be_checked(checked=paused)
            owner.type(text)
    assert listed(owner) == {"red": 1}


def test_a_locked_file_holds_up_no_key_and_loses_no_word(owner, files):
    sign = owner.page.locator("#not-saving")
    owner.call("export", {})
    with closing(sqlite3.connect(files / "me.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        owner.type("red cake. the ca")
        assert set(owner.words) == {"cat", "car", "cake"}
        expect(sign).to_contain_text("locked")
        owner.page.locator("#paused").evaluate("(box) => box.click()")
        expect(owner.page.locator("#paused")).not_to_be_checked()
    expect(sign).to_be_hidden()
    assert listed(owner).keys() >= {"red", "cake"}


def test_a_restart_leaves_a_sign_until_the_new_link_is_opened(visit, model_files, tmp_path):
    arguments = "--model", model_files["en"], "--personal", tmp_path / "me.db"
    with serving(*arguments) as first:
        owner = visit(first.link)
        owner.type("red cat")
    page, sign = owner.page, owner.page.locator("#not-saving")
    expect(sign).to_contain_text("Nothing is being saved")
    page.get_by_role("tab", name="My words").click()
    page.locator("#word").fill("yaar")
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_contain_text("not done")
    page.get_by_role("button", name="Wipe everything").click()
    expect(page.locator("#notice")).to_contain_text("not done")
    with serving(*arguments, port=urlsplit(first.url).port) as second:
        page.evaluate("Shiny.shinyapp.isConnected() || Shiny.shinyapp.reconnect()")
        expect(sign).to_contain_text("has restarted")
        page.goto(second.link)
        expect(sign).to_be_hidden()
        assert listed(owner) == {"red": 1, "cat": 1}
