import pickle

import pytest

import nextword
from nextword import NextwordError

LOG = {
    "iphone 15": 900,
    "iphone 15 pro max": 400,
    "iphone 14 case": 500,
    "iphone charger": 60,
    "air max 90": 300,
    "air fryer": 200,
    "Air max 90": 5,
    "red shoes size 9": 20,
    "blue shoes": 30,
    "usb-c cable": 40,
    "4k tv": 70,
    "rtx4090": 6,
    "rtx 4070 2024": 9,
    "booking.com": 8,
    "ipad": 100,
    "air shit": 999,
    "call 555 123 4567": 50,
    "mail ann@example.org": 50,
    "my pin is 4821": 50,
    "order ZX81QK77": 4,
    "zip 90210": 4,
    "air kowalczyk": 1,
    "red air charger": 1,
}


@pytest.fixture(scope="module")
def search():
    return nextword.train(LOG, queries=True, lang="en")


def whole(predictor, text, k=3):
    return [text[: one.start] + one.word for one in predictor.phrases(text, k)]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("iphone 1", "15"),
        ("air max ", "90"),
        ("iphone 14 ", "case"),
        ("iphone 15 ", "pro"),
        ("", "iphone"),
        ("4", "4k"),
        ("rtx4", "rtx4090"),
        ("book", "booking.com"),
        ("done. ipa", "ipad"),
        ("Ipa", "Ipad"),
    ],
)
def test_numbers_and_codes_are_words_and_nothing_opens_a_sentence(search, text, word):
    assert search.suggest(text)[0].word == word
    assert next(nextword.generate(search)).islower()


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        ("ip", ["iphone 15", "iphone 14 case", "iphone 15 pro max", "ipad", "iphone charger"]),
        ("iphone  15 ", ["iphone  15 pro max"]),
        ("air ", ["air max 90", "air fryer"]),
        ("USB", ["USB-C cable"]),
        ("usb-", ["usb-c cable"]),
        ("rtx 4", ["rtx 4070 2024"]),
        ("old line\nAIR f", ["old line\nAIR fryer"]),
    ],
)
def test_searched_queries_come_first_by_their_counts(search, text, queries):
    assert whole(search, text, 6)[: len(queries)] == queries
    chances = [one.probability for one in search.phrases(text, 6)]
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1


def test_unseen_queries_follow(search):
    assert whole(search, "red sh")[:2] == ["red shoes size 9", "red shoes"]
    assert whole(search, "blue sh")[:2] == ["blue shoes", "blue shoes size 9"]
    assert whole(search, "air fry", 9) == ["air fryer"]
    assert whole(search, "cheap iphone 14 c")[0] == "cheap iphone 14 case"
    assert whole(search, "ipohne")[0] == "iphone 15"


def test_a_number_is_not_corrected(search):
    assert search.correct("iphone 16") is None


def test_personal_and_rare_searches_are_not_in_the_model(search):
    content = pickle.dumps(search).lower()
    for secret in ("4567", "example", "4821", "zx81", "90210", "kowalczyk", "red air"):
        assert secret.encode() not in content


def test_a_raw_log_makes_the_model_of_its_counts(search, trained):
    raw = trained(
        [query for query, count in LOG.items() for _ in range(count)], queries=True, lang="en"
    )
    assert raw.phrases("", 20) == search.phrases("", 20)


def test_pruning_by_zero_keeps_what_was_searched_once(trained):
    predictor = trained(["red shoes", "red wine"], queries=True, prune=0)
    assert whole(predictor, "r", 2) == ["red shoes", "red wine"]


def test_a_log_with_no_repeated_query_still_has_its_frequent_words(trained):
    assert whole(trained(["red shoes", "red wine", "old shoes"], queries=True), "sh")[0] == "shoes"


def test_the_whole_queries_share_a_maximum_size():
    log = {f"item {a} size {b}": a + b + 2 for a in range(60) for b in range(60)}
    predictor = nextword.train(log, queries=True, max_size="30kB")
    assert predictor.model.file.size <= 30_000
    assert whole(predictor, "item")[0] == "item 59 size 59"


def test_count_files_are_refused(tmp_path):
    nextword.count(LOG, tmp_path / "log.counts")
    with pytest.raises(NextwordError, match="has no numbers"):
        nextword.train(tmp_path / "log.counts", queries=True)
