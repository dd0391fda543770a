import json

import httpx
from playwright.sync_api import expect


def listed(app):
    return {entry["word"]: entry["count"] for entry in json.loads(app.call("export", {}))["words"]}


def test_a_guests_block_is_theirs_alone_in_every_model(app, visit, server):
    app.type("the ca")
    app.click("Never suggest cat")
    assert app.words[0] == "car"
    other = visit(server.url)
    other.type("the ca")
    assert other.words[0] == "cat"

    app.click("My words", role="tab")
    app.page.get_by_role("textbox", name="Word", exact=True).fill("Hund")
    app.press("Enter")
    app.click("Unblock cat")
    assert app.call("suggest", keystroke("the ca", "en"))["words"][0]["word"] == "cat"
    assert "Hund" not in str(app.call("suggest", keystroke("der H", "de")))


def keystroke(before, model):
    return {"id": 0, "before": before, "after": "", "k": 3, "model": model}


def test_learned_words_reach_the_owner_alone(owner, visit, server):
    assert "key" not in owner.page.url
    owner.type("blorft. " * 3)
    assert listed(owner) == {"blorft": 3}
    owner.type("blo")
    assert owner.words[0] == "Blorft"

    stranger = visit(server.url + "#key=guessed")
    stranger.type("cat. blo")
    assert "Blorft" not in stranger.words
    assert listed(stranger) == {}
    edit = {"start": 0, "end": 0, "inserted": "zorp " * 3, "length": 15, "origin": "typed"}
    stranger.call("edit", edit)
    stranger.call("change_word", {"action": "forget", "word": "blorft"})
    stranger.call("wipe", {})
    assert "Unknown method" in stranger.call("uploadInit", [])
    answer = httpx.post(f"{server.url}api/suggest", json={"text": "blo"}, trust_env=False)
    assert "blorft" not in answer.text
    assert listed(owner) == {"blorft": 3}


def test_each_typed_word_is_learned_once(owner, files):
    owner.type("the cat qx7zz9. ")
    for _ in range(3):
        owner.click("Copy")
        owner.click("Clear")
        owner.press("Control+z", "End")
        owner.press("Control+v")
    owner.click("Clear")
    owner.type("cake is good")
    assert listed(owner) == {"the": 1, "cat": 1, "cake": 1, "is": 1, "good": 1}
    assert b"qx7zz9" not in (files / "me.db").read_bytes()


def test_nothing_typed_while_paused_is_learned(owner):
    for text in ["the cat. the mat ", "red. "]:
        owner.click("My words", role="tab")
        owner.click("Pause learning", role="checkbox")
        owner.click("Type", role="tab")
        owner.box.focus()
        owner.type(text)
    assert listed(owner) == {"red": 1}


def test_add_find_forget_export_and_wipe(owner):
    page, rows = owner.page, owner.page.locator("#words .word")
    owner.click("My words", role="tab")
    for word in ["yaar", "zorp", "\u200d"]:
        page.get_by_role("textbox", name="Word", exact=True).fill(word)
        owner.press("Enter")
    expect(page.locator("#refusal")).to_contain_text("is empty")
    expect(page.locator("#word")).to_have_value("\u200d")
    expect(rows).to_have_text(["yaar", "zorp"])
    owner.click("Forget zorp")
    with page.expect_download() as download:
        owner.click("Export")
    assert [w["word"] for w in json.loads(download.value.path().read_text())["words"]] == ["yaar"]
    page.get_by_label("Find a word").fill("zo")
    expect(page.locator("#words")).to_have_text("None of your words has “zo”.")
    page.once("dialog", lambda dialog: dialog.accept())
    owner.click("Wipe everything")
    assert listed(owner) == {}


def test_a_phrase_is_taken_as_written(owner):
    owner.call("change_word", {"action": "add", "word": "New York"})
    owner.type("🙂 new y")
    owner.press("Tab")
    assert owner.text == "🙂 New York "


def test_unblock_and_undo_bring_back_a_word_with_its_phrases(owner):
    owner.type("the blorft is red. " * 3)
    before = owner.call("export", {})
    owner.click("My words", role="tab")
    owner.click("Block blorft")
    owner.click("Unblock blorft")
    assert owner.call("export", {}) == before
    expect(owner.page.locator("#words .tag")).to_have_count(0)
    owner.page.get_by_role("button", name="Forget blorft").dblclick(delay=100)
    assert listed(owner).keys() == {"the", "is", "red"}
    owner.click("Undo this change")
    assert owner.call("export", {}) == before


def test_a_double_click_blocks_one_suggestion(app):
    app.type("the ca")
    app.page.get_by_role("button", name="Never suggest cat", exact=True).dblclick(delay=200)
    assert listed(app).keys() == {"cat"}
    app.click("Undo this change")
    assert app.words[0] == "cat"


def test_block_and_forget_fit_a_finger(owner, visit, server):
    owner.call("change_word", {"action": "add", "word": "yaar"})
    screen = {"width": 390, "height": 700}
    phone = visit(server.link, viewport=screen, has_touch=True, is_mobile=True)
    phone.click("My words", role="tab")
    for name in ("Block yaar", "Forget yaar"):
        box = phone.page.get_by_role("button", name=name).bounding_box()
        assert min(box["width"], box["height"]) >= 44
