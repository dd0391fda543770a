import gzip
import importlib
import math
import os
import re
from itertools import islice

import numpy as np
import pytest
import reference

import nextword
from nextword import NextwordError

# The trigram's suffix `b c` is missing, as it may be after SRILM has pruned.
ARPA = """A comment before the data.

\\data\\
ngram 1=6
ngram 2=3
ngram 3=1

\\1-grams:
-1.5\t<unk>
-99\t<s>\t-0.5
-0.9\t</s>
-0.6\ta\t-0.25
-0.7\tb\t-0.125
-8e-1\tc

\\2-grams:
-0.2\t<s> a\t-0.1
-0.3\ta b\t-0.05
-0.4\tb </s>

\\3-grams:
-0.01\ta b c

\\end\\
"""
# The CMU toolkit opens its files with a description of the format.
DESCRIPTION = """The data begins with \\data\\
ngram 1=nr

\\1-grams:
p_1 wd_1 bo_wt_1

\\2-grams:
p_2 wd_1 wd_2

\\end\\
"""


@pytest.fixture
def imported(tmp_path):
    def load(content, **options):
        path = tmp_path / "lm.arpa"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return nextword.import_arpa(path, tmp_path / "lm.nextword", **options)

    return load


def scores(model, line):
    tokens = ["<s>", *line.split(), "</s>"]
    return [
        reference.stored_log_probability(model, tokens[i], tokens[:i])
        for i in range(1, len(tokens))
    ]


@pytest.mark.parametrize(
    "content",
    [
        ARPA,
        ARPA.replace("\t", " "),
        "\ufeff" + ARPA.replace("\n", "\r\n"),
        ARPA.encode("utf-16"),
        gzip.compress(ARPA.encode()),
        ARPA.rstrip(),
        DESCRIPTION + ARPA,
    ],
    ids=["plain", "spaces", "windows", "utf-16", "gzip", "no last newline", "described"],
)
def test_imported_probabilities_follow_the_backoff_rule(imported, content):
    model = imported(content).model
    assert scores(model, "a b c") == pytest.approx([-0.2, -0.1 - 0.3, -0.01, -0.9], abs=1e-6)
    assert scores(model, "b zzz") == pytest.approx([-0.5 - 0.7, -0.125 - 1.5, -0.9], abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not an ARPA file"),
        ("\\2-grams:", "\\3-grams:", "line 16: .3-grams: is out of place"),
        ("A comment before the data.", "iARPA", "IRSTLM.*compile-lm"),
        ("\\end\\", "", "incomplete"),
        ("ngram 2=3", "ngram 2=4", "3 2-grams, but its header promises 4"),
        ("-0.3\ta b", "-0.3x\ta b", "line 18: '-0.3x' is not"),
        ("-0.3\ta b", "nan\ta b", "line 18"),
        ("-0.3\ta b", "0.3\ta b", "line 18: a log10 probability"),
        ("-0.4\tb </s>", "-0.4\tb", "line 19: expected"),
        ("a b c", "a b d", "line 22: 'd' is not among"),
        ("a b c", "b a c", "'b a c', but not its context"),
        (ARPA, "just some text\n", "not an ARPA file"),
    ],
)
def test_faults_are_named(imported, old, new, message):
    with pytest.raises(NextwordError, match=message):
        imported(ARPA.replace(old, new))


def test_of_two_cases_the_likelier_gives_the_spelling(imported):
    predictor = imported(ARPA.replace("1=6", "1=7").replace("-8e-1\tc", "-3\tc\n-0.1\tC"))
    assert predictor.predict("zzz")[0].word == "C"
    assert predictor.model.settings["case_variants_dropped"] == 1


def test_variants_are_weighed_by_how_likely_their_contexts_are(imported):
    log = math.log10
    predictor = imported(f"""\\data\\
        ngram 1=4
        ngram 2=3
        \\1-grams:
        {log(0.49)} the {log(0.4 / 0.7)}
        {log(0.01)} THE {log(0.05 / 0.5)}
        {log(0.3)} cat
        {log(0.2)} end
        \\2-grams:
        {log(0.6)} the cat
        {log(0.05)} THE cat
        {log(0.9)} THE end
        \\end\\""")
    # `the` has 98% of the two contexts, and reaches `end` only by backing off.
    expected = {"cat": 0.98 * 0.6 + 0.02 * 0.05, "end": 0.98 * 0.4 / 0.7 * 0.2 + 0.02 * 0.9}
    for word, probability in expected.items():
        stored = reference.stored_log_probability(predictor.model, word, ["the"])
        assert 10**stored == pytest.approx(probability, rel=1e-5)


@pytest.mark.parametrize("options", [{"order": 4}, {"prune": "0,1,2"}])
def test_merged_variants_sum_to_one(trained, imported, tmp_path, options):
    # Training folds case, so an ending stands for it until the model is exported.
    random = np.random.default_rng(0)
    lines = reference.zipf_lines(400, 12)
    marked = [" ".join(w + "é" * (random.random() < 0.3) for w in line.split()) for line in lines]
    nextword.export_arpa(trained(marked, bits=32, **options).model, tmp_path / "out.arpa")
    cased = re.sub(r"(\w+)é", lambda m: m[1].upper(), (tmp_path / "out.arpa").read_text("utf-8"))
    model = imported(cased).model
    assert model.settings["case_variants_dropped"] > 50
    words = model.vocabulary.words.tolist()
    for context in (["<s>", *line.split()[:length]] for line in lines[:8] for length in (0, 2, 4)):
        total = sum(10 ** reference.stored_log_probability(model, word, context) for word in words)
        assert total == pytest.approx(1, abs=1e-4)


def test_a_file_in_capitals_does_not_shout(imported):
    capitals = ARPA.replace("\ta", "\tA").replace(" a\t", " A\t").replace("b", "B")
    assert imported(capitals.replace("c\n", "C\n")).predict("a")[0].word == "b"


@pytest.mark.parametrize("options", [{"bits": 32}, {"prune": "0,1,2"}, {"order": 2}, {"order": 6}])
def test_kenlm_and_our_import_read_our_export(trained, tmp_path, options):
    # The module needs a C++ compiler, so only CI insists on it.
    kenlm = (importlib.import_module if os.environ.get("CI") else pytest.importorskip)("kenlm")
    model = trained(reference.zipf_lines(800, 150), **options).model
    nextword.export_arpa(model, tmp_path / "out.arpa")
    peer = kenlm.Model(str(tmp_path / "out.arpa"))
    again = nextword.import_arpa(tmp_path / "out.arpa", tmp_path / "again.nextword").model
    for line in reference.zipf_lines(60, 200, seed=1):
        ours = pytest.approx(scores(model, line), abs=1e-5)
        assert [score for score, _, _ in peer.full_scores(line)] == ours
        assert scores(again, line) == ours


@pytest.mark.parametrize(("lang", "language"), [("fi", "fi"), ("mixed", "")])
def test_an_export_keeps_its_language_even_against_its_words(everyday, tmp_path, lang, language):
    lines = list(islice(nextword.generate(everyday), 300))
    model = nextword.train(iter(lines), tmp_path / "a.nextword", lang=lang, ranker=False).model
    nextword.export_arpa(model, tmp_path / "a.arpa.gz")
    again = nextword.import_arpa(tmp_path / "a.arpa.gz", tmp_path / "b.nextword")
    assert again.model.language == language
    told = nextword.import_arpa(tmp_path / "a.arpa.gz", tmp_path / "b.nextword", lang="de")
    assert told.model.language == "de"


def test_the_language_of_another_toolkits_file_is_told_from_its_words(
    trained, everyday, imported, tmp_path
):
    nextword.export_arpa(
        trained(islice(nextword.generate(everyday), 300)).model, tmp_path / "a.arpa"
    )
    without_comments = re.sub(rb"(?m)^#.*\n", b"", (tmp_path / "a.arpa").read_bytes())
    assert imported(without_comments).model.language == "en"
    assert imported(ARPA).model.language == ""


def test_export_does_not_overwrite_the_model(trained, tmp_path):
    with pytest.raises(NextwordError, match="a nextword model and one of the inputs"):
        nextword.export_arpa(trained(["red fox"]).model, tmp_path / "model.nextword")
