import itertools
import lzma
from pathlib import Path

import numpy as np
import pytest

import nextword
from nextword.errors import NextwordError
from nextword.evaluation.perplexity import line_surprise
from nextword.model.mass import token_chances
from nextword.model.tables import Table
from nextword.text.tokenizer import END, START
from nextword.training.base import fitting, gates
from nextword.training.base.mixture import Overlay
from nextword.training.base.tree import Interpolated

FIXTURES = Path(__file__).parent.parent / "fixtures"
GENERAL = ["Sorry for the inconvenience.", "We went to see Paris.", "We saw a python there."] * 2
REPLIES = [
    "Please restart the Zorvik gateway.",
    "Sorry for the delay with your gateway.",
    "Write it in Python please.",
    "The gateway runs Python now.",
    "Great, is Python there?",
]


@pytest.fixture
def small_base(tmp_path):
    path = tmp_path / "base.nextword"
    nextword.train(iter(GENERAL), path, bits=32, lang="en")
    return path


@pytest.fixture(scope="module")
def everyday_lines():
    return lzma.decompress((FIXTURES / "everyday.txt.xz").read_bytes()).decode().splitlines()


def interpolated(model):
    tables = model.tables()
    return Interpolated.of(tables, tables[0].words, len(model.vocabulary))


def first(predictor, text):
    return predictor.suggest(text)[0].word


def test_it_knows_the_words_and_phrases_of_both_without_the_base_s_file(trained, small_base):
    both = trained(REPLIES, base=small_base)
    small_base.unlink()
    both = nextword.load(both.model.file.name)
    assert first(both, "Sorry for the inconv") == "inconvenience"
    assert first(both, "Please restart the ") == "Zorvik"
    assert first(both, "We went to see ") == "Paris"
    assert first(both, "for the inconveinen") == "inconvenience"
    assert first(both, "the gatewya") == "gateway"
    assert both.model.language == "en"


def test_the_text_s_spelling_wins_only_where_it_is_shown_often(trained, everyday_path):
    both = trained(["Great is he.", *[f"We sell Apple {x}." for x in "abcde"]], base=everyday_path)
    vocabulary = both.model.vocabulary
    assert [vocabulary.spelling(vocabulary.find(x)) for x in ("great", "apple")] == [
        "great",
        "Apple",
    ]


@pytest.mark.parametrize("order", [1, 2, 5])
@pytest.mark.parametrize("method", ["kneser-ney", "katz", "stupid-backoff"])
def test_probabilities_sum_to_one_in_every_context(trained, small_base, order, method):
    model = trained(REPLIES, base=small_base, order=order, method=method, bits=32).model
    ids = [model.vocabulary.find(word) for word in ("sorry", "for", "the", "python", "unheard")]
    words = np.arange(len(model.vocabulary), dtype=np.uint32)
    unknown = 10 ** model.tables()[0].probabilities[0]
    assert model.order == order
    for context in [(), *itertools.product(ids), *itertools.product(ids, repeat=3)]:
        total = token_chances(model.trie, np.array([START, *context], np.uint32), words).sum()
        assert 1 - unknown - 1e-4 < total < 1 + 1e-4


def test_shares_give_a_model_back_even_if_an_ngram_lacks_its_suffix():
    def table(words, probabilities, backoffs, starts):
        logs = (np.log10(np.array(x, np.float32)) for x in (probabilities, backoffs))
        return Table(np.array(words, np.uint32), *logs, np.array(starts))

    # Word 3 is followed by 0 alone, so the trigram 0 3 2 has no bigram 3 2 below it.
    tables = [
        table([0, 1, 2, 3], [1 / 3, 1e-9, 1 / 3, 1 / 3], [0.6, 1, 1, 0.3], [0, 1, 1, 1, 2]),
        table([3, 0], [0.6, 0.8], [0.5, 1], [0, 1, 1]),
        table([2], [0.55], [1], [0, 0]),
    ]
    model = Interpolated.of(tables, tables[0].words, 4)
    assert model.shares[5:] == pytest.approx([0.4, 0.7, 0.5])
    for again, original in zip(
        model.tree.tables(model.shares, 1 - model.kept)[1:], tables[1:], strict=True
    ):
        assert again.probabilities == pytest.approx(original.probabilities, abs=1e-5)
        assert again.starts.tolist() == original.starts.tolist()


def test_the_fit_sees_the_probabilities_that_are_written_and_their_true_slopes(small_base):
    model = nextword.load(small_base).model
    base, weights = interpolated(model), gates.usual_weights()
    overlay, tokens = Overlay(model.tables()[:3], base), base.sample(20, 8, seed=1)
    examples = overlay.examples(tokens, np.ones(len(tokens)))
    total, slopes = gates.surprise(weights, examples)

    tables, expected, history = overlay.tables(weights), 0.0, [START]
    for token in tokens.tolist():
        expected -= np.log(10) * plain_look_up(tables, history[-4:], token)
        history = [START] if token == END else [*history, token]
    assert total == pytest.approx(expected, rel=1e-4)
    step = 1e-5 * np.random.default_rng(0).standard_normal(weights.shape)
    change = gates.surprise(weights + step, examples)[0] - total
    assert change == pytest.approx(np.sum(slopes * step), rel=1e-2)


def plain_look_up(tables, context, word):
    def position(ngram):
        at = ngram[0]
        for shorter, table, token in zip(tables, tables[1:], ngram[1:], strict=False):
            places = range(shorter.starts[at], shorter.starts[at + 1])
            at = next((place for place in places if table.words[place] == token), None)
            if at is None:
                break
        return at

    if (at := position([*context, word])) is not None:
        return tables[len(context)].probabilities[at]
    backoff = 0 if (at := position(context)) is None else tables[len(context) - 1].backoffs[at]
    return backoff + plain_look_up(tables, context[1:], word)


def test_fitted_weights_suit_the_text_better_than_the_usual(trained, everyday_path, monkeypatch):
    random = np.random.default_rng(0)
    jargon = [f"{a}{b}ix" for a in ("zor", "qua", "vel") for b in "bcdfg"]
    lines = [" ".join(random.choice(jargon, 8)) for _ in range(350)]

    def surprise():
        model = trained(lines[:300], base=everyday_path, lang="en").model
        return line_surprise(model, lines[300:])[:, 0].sum()

    fitted = surprise()
    monkeypatch.setattr(fitting, "fit_weights", lambda texts, usual, *_: usual)
    assert fitted < surprise()


def test_one_line_is_enough_and_a_model_on_a_base_can_be_a_base(tmp_path, small_base):
    nextword.train(iter(REPLIES[:1]), tmp_path / "second.nextword", base=small_base)
    third = nextword.train(iter(["Reboot the Quellix now."]), base=tmp_path / "second.nextword")
    found = [first(third, text) for text in ("the inconv", "the Zor", "the Que")]
    assert found == ["inconvenience", "Zorvik", "Quellix"]


def test_a_base_of_version_1_keeps_its_spellings(trained):
    base = FIXTURES / "spellings-v1.nextword"
    old = nextword.load(base).model.vocabulary
    both = trained(["aaa zzz"], base=base, lang="mixed").model.vocabulary
    spellings = set(map(both.spelling, range(len(both))))
    assert spellings == {*map(old.spelling, range(len(old))), "aaa", "zzz"}
    assert both.words.tolist()[7:] == sorted(both.words.tolist()[7:], key=str.encode)


def test_the_base_s_ranker_is_kept_for_the_same_words(trained):
    base = nextword.load(FIXTURES / "model-v1.nextword").model
    both = trained(REPLIES, base=base.file.name, ranker=True).model

    def frequent(model):
        return model.vocabulary.tokens.take(model.file.array("ranker.frequent", np.uint32)).tolist()

    assert frequent(both) == frequent(base)
    assert "ranker.hidden" not in trained(REPLIES, base=base.file.name).model.file


def test_a_larger_text_goes_on_training_the_ranker(trained, everyday_lines):
    base = nextword.load(FIXTURES / "model-v1.nextword").model
    both = trained(everyday_lines[:2500], base=base.file.name, ranker=True).model
    assert both.settings["ranker"]["hits"] >= both.settings["ranker"]["hits_without"]
    rows = [len(model.file.array("ranker.codes", np.int8)) for model in (base, both)]
    assert rows[0] <= rows[1]


def test_export_and_import_keep_the_probabilities(trained, small_base, tmp_path):
    both = trained(REPLIES, base=small_base)
    nextword.export_arpa(both.model, tmp_path / "both.arpa")
    again = nextword.import_arpa(tmp_path / "both.arpa", tmp_path / "again.nextword")
    for ours, theirs in zip(
        both.suggest("Sorry for the "), again.suggest("Sorry for the "), strict=True
    ):
        assert ours.probability == pytest.approx(theirs.probability, rel=1e-3)


def test_a_maximum_size_prunes_the_text(trained, small_base, everyday_lines):
    both = trained(everyday_lines[:300], base=small_base, max_size=40_000)
    assert 35_000 < both.model.file.size <= 40_000
    assert first(both, "Sorry for the inconv") == "inconvenience"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lang": "de"}, "is in de, but the base"),
        ({"base": "missing.nextword"}, "Cannot open the model missing.nextword"),
        ({"base": 3}, "a model's path"),
        ({"queries": True}, "Leave --base out"),
        ({"max_size": 100}, "The base alone takes"),
        ({"input_weight": {"other.txt": 2}}, "not among the texts"),
        ({"input_weight": ["other.txt=0.5"]}, "a whole number"),
    ],
)
def test_what_cannot_work_is_refused(trained, small_base, options, message):
    with pytest.raises(NextwordError, match=message):
        trained(REPLIES, **{"base": small_base} | options)


def test_the_base_is_never_overwritten(small_base):
    with pytest.raises(NextwordError, match="one of the inputs"):
        nextword.train(iter(REPLIES), small_base, base=small_base)


def test_a_weighted_input_trains_as_if_it_were_repeated(tmp_path):
    (tmp_path / "more").mkdir()
    general, replies, thrice = (tmp_path / name for name in ("a.txt", "more/b.txt", "c.txt"))
    for path, lines in ((general, GENERAL), (replies, REPLIES), (thrice, REPLIES * 3)):
        path.write_text("\n".join(lines))
    weighted = nextword.train([general, replies], input_weight={tmp_path / "more": 3})
    repeated = nextword.train([general, thrice])
    assert weighted.suggest("Sorry for the ") == repeated.suggest("Sorry for the ")
    assert first(weighted, "Sorry for the ") == "delay"


def test_a_weight_does_not_make_a_secret_a_word(tmp_path):
    (tmp_path / "a.txt").write_text("Her password is Tr0ub4dor ok.\n")
    model = nextword.train(tmp_path / "a.txt", input_weight={tmp_path / "a.txt": 50}).model
    assert not model.vocabulary.find("tr0ub4dor")


def test_a_word_list_is_a_base_and_keeps_its_flags(trained, tmp_path):
    listed, base = tmp_path / "de.combined", tmp_path / "de.nextword"
    listed.write_text(
        "dictionary=main:de,locale=de,version=1\n word=Straße,f=150\n word=Strafe,f=120\n"
        " word=Stramm,f=160,possibly_offensive=true\n",
        "utf-8",
    )
    nextword.train(listed, base)
    both = trained([f"wir gehen um {hour} los" for hour in "abcdefghijklmn"], base=base)
    assert both.model.language == "de"
    assert [found.word for found in both.suggest("die Stra")] == ["Straße", "Strafe"]
    assert first(both, "wir gehen ") == "um"


def test_count_files_go_on_a_base_too(small_base, tmp_path):
    nextword.count(iter(REPLIES), tmp_path / "replies.counts")
    counted = nextword.train(tmp_path / "replies.counts", base=small_base)
    assert first(counted, "Please restart the ") == "Zorvik"
    assert first(counted, "Sorry for the inconv") == "inconvenience"


def test_a_dotted_word_of_the_text_leaves_a_version_1_base_its_abbreviations():
    base = FIXTURES / "spellings-v1.nextword"
    assert nextword.load(base).model.vocabulary.splits_at_dots
    mixed = nextword.train(iter(["Bring fruit, e.g. apples."]), base=base, lang="mixed")
    assert mixed.model.vocabulary.find("e.g.")
    assert mixed.model.vocabulary.splits_at_dots
