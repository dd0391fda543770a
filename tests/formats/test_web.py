import functools
import json
import lzma
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from formats.web_cases import cased_in_python, plain_model, split_in_python, taken_in_python
from playwright.sync_api import expect
from web.serving import chromium

import nextword
from benchmarks.web import serve_folder
from nextword.candidates.deep.lstm import advance, logits
from nextword.candidates.deep.scorer import rows_and_shares
from nextword.candidates.deep.storage import open_lstm
from nextword.formats.web.rules import text_rules
from nextword.text.characters import fold
from nextword.text.tokenizer import tokenize

FIXTURES = Path(__file__).parent.parent / "fixtures"
CASES = json.loads((FIXTURES / "web_cases.json").read_bytes())
EVERYDAY = lzma.decompress((FIXTURES / "everyday.txt.xz").read_bytes()).decode().splitlines()
FILTER = {"block": ["tomato", "thank goodness"]}


@pytest.fixture(scope="module")
def predictor():
    return nextword.load(**FILTER)


@pytest.fixture(scope="module")
def site(predictor, tmp_path_factory):
    return nextword.export_web(predictor, tmp_path_factory.mktemp("web") / "site")


@pytest.fixture(scope="module")
def installed(site):
    if not (npm := shutil.which("npm")):
        pytest.skip("needs Node.js and npm")
    subprocess.run([npm, "install", "--ignore-scripts", "--no-audit"], cwd=site, check=True)
    return site


def in_node(folder, script, data):
    """Run the body of an async function of `data`, and return its result."""
    program = f"""
        const data = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
        console.log(JSON.stringify(await (async () => {{ {script} }})()));"""
    command = ["node", "--input-type=module", "--eval", program]
    return json.loads(subprocess.check_output(command, input=json.dumps(data).encode(), cwd=folder))


def suggested(folder, texts, k=3):
    script = """const predictor = await (await import("./nextword.js")).load();
        return Promise.all(data.texts.map((text) => predictor.suggest(text, data.k)));"""
    return in_node(folder, script, {"texts": texts, "k": k})


def answers_in_node(folder, cases):
    script = """
        const tokenizer = new (await import("./tokens.js")).Tokenizer(data.rules);
        const casing = new (await import("./casing.js")).Casing(data.rules);
        const { editFor } = await import("./taking.js");
        return {
          splits: data.splits.map(([text]) => [text, ...Object.values(tokenizer.split(text))]),
          casings: data.casings.map(([b, t, word]) => [b, t, word, casing.at(b, t)(word)]),
          takings: data.takings.map(([b, start, word, a]) =>
            [b, start, word, a, editFor(b, { word, start }, a, data.rules.spacing)]),
        };"""
    return in_node(folder, script, {"rules": text_rules(plain_model())} | cases)


def answers_in_python(cases):
    return {
        "splits": [[text, *split_in_python(text)] for text, *_ in cases["splits"]],
        "casings": [[*case[:3], cased_in_python(*case[:3])] for case in cases["casings"]],
        "takings": [[*case[:4], taken_in_python(*case[:4])] for case in cases["takings"]],
    }


def test_python_gives_the_shared_cases():
    assert answers_in_python(CASES) == CASES


def test_the_scripts_give_the_shared_cases(installed):
    assert answers_in_node(installed, CASES) == CASES


def test_the_scripts_agree_with_python_at_every_key_of_some_text(installed):
    texts = [line[:end] for line in EVERYDAY[:2000:40] for end in range(min(len(line), 200))]
    typed = [split_in_python(text)[1] for text in texts]
    casings = [
        [text.removesuffix(t), t, fold(t) + "ed"] for text, t in zip(texts, typed, strict=True)
    ]
    cases = {"splits": [[text] for text in texts], "casings": casings, "takings": []}
    assert answers_in_node(installed, cases) == answers_in_python(cases)


@pytest.mark.parametrize("text", ["", "see you ", "Well, I am not su", "one line\nand an", "a zo"])
def test_the_graph_has_the_network_s_probabilities(predictor, site, text):
    """As another program would run it: by the documented inputs, with no script of ours."""
    onnxruntime = pytest.importorskip("onnxruntime")
    listed = json.loads((site / "vocabulary.json").read_bytes())
    tokens = [*listed["markers"], *map(fold, listed["words"]), *listed["others"]]
    read, typed = split_in_python(text)
    history = [tokens.index(token) for token in ["<s>", *read]]
    words = range(len(listed["markers"]), len(listed["markers"]) + len(listed["words"]))
    fitting = [i for i in words if tokens[i].startswith(typed) and tokens[i] >= "a"]
    lstm, frequent = open_lstm(predictor.model.file)
    numbers = {"history": history, "known": [0], "count": [5]}
    numbers |= {"first": fitting[:1], "end": [fitting[-1] + 1]}
    inputs = {name: np.array(values, np.int32) for name, values in numbers.items()}
    inputs["state"] = np.zeros((2, 1, lstm.hidden_size), np.float32)
    ids, found, state = onnxruntime.InferenceSession(site / "model.onnx").run(None, inputs)

    vocabulary, allowed = predictor.model.vocabulary, predictor.engine.ngrams.allowed
    rows, log_shares = rows_and_shares(vocabulary, allowed, lstm, frequent)
    expected = advance(lstm, lstm.first_state(), rows[predictor.cursor(text).history[:1]])
    for token in read:
        expected = advance(lstm, expected, rows[[vocabulary.find(token)]])
    assert state.ravel() == pytest.approx(expected[: state.size], abs=0.03)
    is_new = ~np.isin(ids, history)  # A word that the text has used is raised.
    own = [vocabulary.find(tokens[word]) for word in ids[is_new]]
    scores = logits(lstm.vectors, expected, 0, len(lstm.vectors.codes))[rows[own]] + log_shares[own]
    assert np.ptp(np.log(found[is_new]) - scores) < 0.25
    assert len(ids) == 5 and list(found) == sorted(found, reverse=True)


def test_it_suggests_completes_and_cases_in_node(installed):
    texts = ["see you tomo", "I am looking forward ", "Done. th", "I live in New Y", "a xylopho"]
    firsts = [words[0] for words in suggested(installed, [*texts, "😀 see you tomo"])]
    words = [first["word"] for first in firsts]
    assert words[:4] == ["tomorrow", "to", "The", "York"] and words[4].startswith("xylophon")
    assert [first["start"] for first in firsts] == [8, 21, 6, 14, 2, 11]
    assert suggested(installed, ["qzqz", "call 555"]) == [[], []]


def test_answers_do_not_depend_on_earlier_ones(installed):
    text = " ".join(EVERYDAY[:40])
    texts = [text[:end] for end in range(560, 660, 3)]
    forwards, backwards = suggested(installed, texts), suggested(installed, texts[::-1])[::-1]
    assert [[s["word"] for s in found] for found in forwards] == [
        [s["word"] for s in found] for found in backwards
    ]


def test_the_filter_is_applied(predictor, installed):
    listed = json.loads((installed / "vocabulary.json").read_bytes())
    assert not {"tomato", "fuck", "shit"} & {*map(fold, listed["words"]), *listed["others"]}
    assert {"tomatoes", "goodness"} <= set(listed["words"])
    asked = {
        "thank goodne": "goodness",
        "I want to kill mys": "myself",
        "I want to kill - fucking mys": "myself",
        "I would kill. Mys": "Myself",
        "I did it mys": "myself",
        "my goodne": "goodness",
    }
    found = suggested(installed, list(asked), k=20)
    offered = [
        word in [s["word"] for s in some] for word, some in zip(asked.values(), found, strict=True)
    ]
    assert offered == [False, False, False, True, True, True]


def test_the_graph_withholds_what_python_s_filter_does(predictor, installed):
    words = "you him her them myself yourself life me my kill end take going to will I all it , ."
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(words.split(), 4)) + " " for _ in range(300)]
    allows = predictor.word_filter.allows_after
    withheld = 0
    for prefix, word in (("yourse", "yourself"), ("lif", "life"), ("hi", "him")):
        for text, found in zip(
            texts, suggested(installed, [t + prefix for t in texts], 999), strict=True
        ):
            assert (word in [fold(s["word"]) for s in found]) == allows(text, word), text
            withheld += not allows(text, word)
    assert withheld > 20


def test_the_demo_page_works_from_a_static_host_and_asks_no_other(installed):
    with serve_folder(installed) as address, chromium() as browser:
        page, asked, errors = browser.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        box, buttons = page.locator("textarea"), page.get_by_role("button")
        expect(buttons).to_have_count(3, timeout=30_000)
        loaded = len(asked)
        box.press_sequentially("See you tomo")
        box.press("Tab")
        expect(box).to_have_value("See you tomorrow ")
        box.press_sequentially(". tha")
        expect(box).to_have_value("See you tomorrow. tha")
        buttons.filter(has_text="Thank").first.click()
        expect(box).not_to_have_value("See you tomorrow. tha")
        assert tokenize(box.input_value())[-1] in ("thank", "thanks")
        box.press("Control+z")
        expect(box).to_have_value("See you tomorrow. tha")
        box.press("Escape")
        box.press("Tab")
        expect(box).not_to_be_focused()
        assert len(asked) == loaded and all(url.startswith(address) for url in asked)
        assert not errors


def test_a_model_without_a_network_is_told_of_deep(everyday, tmp_path):
    with pytest.raises(nextword.NextwordError, match="--deep"):
        nextword.export_web(everyday, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_exporting_again_keeps_the_user_s_page_and_another_folder_is_refused(site, tmp_path):
    export = functools.partial(nextword.export_web, nextword.load(), tmp_path)
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(nextword.NextwordError, match="not empty"):
        export()
    shutil.copy(site / "vocabulary.json", tmp_path)
    export()
    assert (tmp_path / "index.html").read_text() == "mine"
    assert b'"tomato"' in (tmp_path / "vocabulary.json").read_bytes()
    assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < 12_000_000
