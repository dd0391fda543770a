"""The text box under real keys, in both browsers. `|` is the cursor, and `[` `]` a selection."""

import json
import random
import re

import pytest
from playwright.sync_api import expect
from web.firefox import firefox_page
from web.visitor import Visitor

_WATCH = """import("./static/editor.js").then(({ box, editor, lastChange }) => {
  Object.assign(window, { box, editor, faults: [] });
  addEventListener("error", ({ message }) => faults.push(message));
  let text = box.value;
  box.addEventListener("input", () => {
    const { origin, start, removed, inserted } = lastChange;
    origins.push(origin);
    const described = text.slice(0, start) + inserted + text.slice(start + removed.length);
    if (described !== box.value) faults.push(`${described} is not ${box.value}`);
    text = box.value;
  });
})"""


class Writer(Visitor):
    def start(self, marked, autocorrect=False):
        before, *selected, after = map(json.dumps, re.split(r"[|\[\]]", marked))
        head = "+".join([before, *selected])
        self.page.evaluate(f"""(
            window.origins = [], text.focus(),
            autocorrect.checked = {json.dumps(autocorrect)},
            editor.replace(0, box.value.length, {head} + {after}, "example"),
            box.setSelectionRange({before}.length, ({head}).length),
            document.dispatchEvent(new Event("selectionchange")), settle())""")

    def strike(self, keys, wait=True):
        """Type text, and press each key that is named in braces."""
        for place, part in enumerate(re.split("[{}]", keys)):
            if part:
                (self.page.keyboard.press if place % 2 else self.page.keyboard.type)(part)
                if wait:
                    self.settle()

    def strike_unanswered(self, keys):
        self.page.evaluate("hold()")
        self.strike(keys, wait=False)
        self.page.evaluate("(release(), settle())")

    @property
    def marked(self):
        return self.page.evaluate(
            "box.value.slice(0, box.selectionStart) + '|' + box.value.slice(box.selectionEnd)"
        )


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def shared_page(request, server, tmp_path_factory):
    if request.param == "firefox":
        opening = firefox_page(tmp_path_factory.mktemp("firefox"))
    else:
        opening = request.getfixturevalue("browser").new_page()
    with opening as page:
        writer = Writer(page, server.url)
        page.evaluate(_WATCH)
        yield writer


@pytest.fixture
def writer(shared_page):
    yield shared_page
    assert shared_page.page.evaluate("faults.splice(0)") == []


@pytest.mark.parametrize(
    ("text", "keys", "result"),
    [
        ("the ca|", "{Tab}.", "the cat.|"),
        ("the ca|", "{Tab}... so", "the cat... so|"),
        ("the ca|", "{Tab} is", "the cat is|"),
        ("the ca|", "{Tab}\n", "the cat\n|"),
        ("the ca|", '{Tab}"', 'the cat "|'),
        ("the ca|", "{Tab}(a)", "the cat (a)|"),
        ("the ca|", "{Tab}'s paw", "the cat's paw|"),
        ("the ca|", "{Tab}/dog", "the cat/dog|"),
        ("the ca|", "{Tab}—yes", "the cat—yes|"),
        ("the ca|", "{Tab}- yes", "the cat - yes|"),
        ("the ca|", "{Tab}– yes", "the cat – yes|"),
        ("the ca|", "{Tab}-known", "the cat-known|"),
        ("she sai|", "{Tab}'hello'", "she said 'hello'|"),
        ("she sai|", "{Tab}'so'", "she said 'so'|"),
        ("she sai|", "{Tab}'été'", "she said 'été'|"),
        ('she said "hel|', '{Tab}"', 'she said "hello"|'),
        ('"Hi," she sai|', '{Tab}"', '"Hi," she said "|'),
        ("she said 'hel|", "{Tab}'", "she said 'hello'|"),
        ("the ca| sat", "{Tab}", "the cat |sat"),
        ("the ca| sat", "{Tab}?! ", "the cat?! |sat"),
        ("the ca|'s paw", "{Tab}", "the cat|'s paw"),
        ("the ca|/dog", "{Tab}", "the cat|/dog"),
        ("the ca|—yes", "{Tab}", "the cat|—yes"),
        ("see you tomor|ow", "{Tab}", "see you tomorrow |"),
        ("see you to|morrow at noon", "{Tab}", "see you tomorrow |at noon"),
        ("very mu|to go", "{Tab}", "very much |to go"),
        ("😀 see you [tomorow] at noon", "{Tab}", "😀 see you tomorrow |at noon"),
        ("see you [tomorow ]at noon", "{Tab}", "see you tomorrow |at noon"),
        ("thank you [a lot] much", "{Tab}", "thank you very |much"),
        ("call me at 5|", "{Tab} pm", "call me at 5 pm|"),
        ("I would li| to go", "{Tab}{Control+z}ke", "I would like| to go"),
        ("😀\nthe ca|", "{Alt+2}{Control+z}{Control+Shift+Z}", "😀\nthe car |"),
    ],
)
def test_taking_a_word_and_typing_on(writer, text, keys, result):
    writer.start(text)
    writer.strike(keys)
    assert writer.marked == result


def test_the_text_after_the_cursor_is_kept(writer):
    writer.start("|")
    writer.strike("the ca sat")
    writer.strike("{ArrowLeft}" * 4 + "{Tab}", wait=False)
    writer.settle()
    assert writer.marked == "the cat |sat"
    writer.strike(",")
    assert writer.marked == "the cat, |sat"


def test_a_closing_quote_is_kept(writer):
    writer.start("'thank you'|")
    word = writer.words[0]
    writer.strike("{Tab}")
    assert writer.text == f"'thank you' {word} "


@pytest.mark.parametrize(
    ("text", "keys", "result"),
    [
        ("the |", "ca{Tab}", "the cat |"),
        ("the |", "wel{Tab}", "the wel|"),
        ("the c|", "a{Tab}sat down", "the cat sat down|"),
        ("the c|", "a{Tab} sat", "the cat sat|"),
        ("the c|", "a{Tab}, so", "the cat, so|"),
        ("the c|", "a{Tab}x{Backspace}is", "the cat is|"),
        ("the c|", "a{Tab}{Backspace}up", "the cup|"),
        ("see you tomo|ow", "r{Tab}at", "see you tomorrow at|"),
        ("very m|to go", "u{Tab},", "very much, |to go"),
        ("the ca sat|", "{ArrowLeft}" * 4 + "{Tab}", "the cat |sat"),
    ],
)
def test_a_word_chosen_before_the_answer_is_taken_if_it_still_fits(writer, text, keys, result):
    writer.start(text)
    writer.strike_unanswered(keys)
    assert writer.marked == result


def test_undo_and_redo_go_by_words(writer):
    writer.start("|")
    writer.strike("the cat {Tab}{Tab}the")
    steps = ["", "the ", "the cat ", "the cat sat ", "the cat sat on ", "the cat sat on the"]
    for key, texts in [("Control+z", steps[-2::-1]), ("Control+y", steps[1:])]:
        for text in texts:
            writer.press(key)
            assert writer.marked == f"{text}|"


@pytest.mark.parametrize("seed", range(3))
def test_any_keys_can_be_undone_and_redone(writer, seed):
    """The fixture also holds each change against what `lastChange` says of it."""
    chance = random.Random(seed)
    keys = ["the ca", "flowres", *" ,'-\n", "{Backspace}", "{ArrowLeft}", *["{Tab}"] * 3]
    writer.start("😀 |", autocorrect=True)
    writer.page.evaluate("editor.forgetHistory()")
    for _ in range(6):
        writer.strike_unanswered("x" + "".join(chance.choices(keys, k=4)))
    written = writer.text
    for action, text in [("undo", "😀 "), ("redo", written)]:
        writer.page.evaluate(f"Array.from({{ length: 100 }}, () => editor.{action}())")
        assert writer.text == text


def test_every_change_says_where_it_came_from(writer):
    writer.start("the c|")
    writer.strike("a{Tab}.{Control+z}{Control+a}{Control+c}{End}{Control+v}")
    expected = ["example", "typed", "taken", "typed", "history", "pasted"]
    assert writer.page.evaluate("origins") == expected


def test_the_cursor_stays_in_view(writer):
    hidden_below = "box.scrollHeight - box.scrollTop - box.clientHeight"
    writer.start("a\n" * 20 + "the ca|")
    writer.page.evaluate("box.scrollTop = 0")
    writer.strike("{Tab}")
    for change in ["add", "remove"]:  # As Shiny does around each redrawing of a panel.
        writer.page.evaluate(f"document.documentElement.classList.{change}('shiny-busy')")
        assert writer.page.evaluate(hidden_below) <= 1
    writer.start("the ca|" + "\na" * 20)
    writer.strike("{Tab}")
    assert writer.page.evaluate("box.scrollTop") == 0


def test_autocorrection_is_off_at_first(app):
    app.type("see you tomorow ")
    assert app.text == "see you tomorow "


def test_autocorrection_keeps_every_key_in_order(writer):
    writer.start("|", autocorrect=True)
    writer.strike_unanswered("see you tomorow, thank you very much for the flowres. the ca")
    assert writer.marked == "see you tomorrow, thank you very much for the flowers. the ca|"


def test_a_correction_waits_for_an_input_method(app):
    app.click("Autocorrect", role="switch")
    app.box.focus()
    app.page.evaluate("hold()")
    app.page.keyboard.type("see you tomorow ")
    input_method = app.page.context.new_cdp_session(app.page)
    for text in ["a", "at"]:
        composed = {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
        input_method.send("Input.imeSetComposition", composed)
        app.page.evaluate("release(), settle().then(hold)")
    app.page.keyboard.insert_text("at")
    expect(app.box).to_have_value("see you tomorrow at")


@pytest.mark.parametrize(
    ("text", "keys", "result"),
    [("tomorow|", " so", "tomorow so"), ("tomoro|", "w {Backspace}s", "tomorows")],
)
def test_a_word_that_was_not_typed_or_is_open_again_is_not_corrected(writer, text, keys, result):
    writer.start(f"see you {text}", autocorrect=True)
    writer.strike_unanswered(keys)
    assert writer.text == f"see you {result}"


@pytest.mark.parametrize(("slip", "undo"), [("tommorrow", "Backspace"), ("tomorrwo", "Control+z")])
def test_an_undone_correction_is_not_made_again(writer, slip, undo):
    writer.start("|", autocorrect=True)
    writer.strike(f"see you {slip} ")
    assert writer.marked == "see you tomorrow |"
    writer.press(undo)
    assert writer.marked == f"see you {slip} |"
    writer.strike(f"{{Backspace}}. see you {slip} ")
    assert writer.marked == f"see you {slip}. see you {slip} |"
