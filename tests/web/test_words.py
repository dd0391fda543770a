import json

import httpx
import pytest
from playwright.sync_api import expect


@pytest.fixture
def owner(visit, server, english, files):
    with english.session(personal=files / "me.db") as session:
        session.wipe()
        session.paused = False
    return visit(server.link)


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
    owner.type("blorft. " * 3 + "blo")
    assert owner.words[0] == "blorft"

    stranger = visit(server.url + "#key=guessed")
    stranger.type("cat. blo")
    assert "blorft" not in stranger.words
    assert listed(stranger) == {}
    stranger.call("learn", {"text": "zorp " * 5})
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
    owner.press("Control+a")
    owner.type("cake is good\n")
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
    expect(page.get_by_role("status")).to_contain_text("is empty")
    expect(rows).to_have_text(["yaar", "zorp"])
    owner.click("Forget zorp")
    with page.expect_download() as download:
        owner.click("Export")
    assert [w["word"] for w in json.loads(download.value.path().read_text())["words"]] == ["yaar"]
    page.get_by_label("Find a word").fill("zo")
    expect(rows).to_have_count(0)
    page.once("dialog", lambda dialog: dialog.accept())
    owner.click("Wipe everything")
    assert listed(owner) == {}
