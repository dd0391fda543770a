import pytest

from nextword.corpus import Reading
from nextword.errors import NextwordError

LINES = [f"line {number:04}" for number in range(1000)]


@pytest.fixture
def path(save):
    return save("a.txt", "\n".join(LINES))


@pytest.mark.parametrize(
    ("options", "least", "most"), [({"sample": 0.2}, 150, 250), ({"sample_lines": 200}, 200, 200)]
)
def test_a_sample_depends_on_the_seed_alone(options, least, most, path, read, request):
    chosen = read(path, **options)
    assert least <= len(chosen) <= most
    assert chosen == sorted(set(chosen) & set(LINES))
    assert chosen[0] < LINES[100] and chosen[-1] > LINES[900]
    assert read(path, seed=1, **options) != chosen
    request.getfixturevalue("small_blocks")
    assert read(path, **options) == chosen


def test_each_source_gets_a_sample_of_its_own(path, save, read):
    chosen = read([path, save("b.txt", path.read_bytes())], sample_lines=10)
    assert len(chosen) == 20
    assert chosen[:10] != chosen[10:]


def test_first_lines_come_before_sampling(path, read, small_blocks):
    assert read(path, first_lines=3) == LINES[:3]
    assert read(path, first_lines=3, sample_lines=50) == LINES[:3]
    assert read(path, first_lines=5000) == LINES


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": 10}, "--sample-lines"),
        ({"sample": 0.5, "sample_lines": 5}, "not both"),
        ({"first_lines": 0}, "--first-lines"),
        ({"seed": -1}, "--seed"),
        ({"encoding": "klingon"}, "--encoding"),
        ({"encoding": "hex"}, "--encoding"),
        ({"lang": "english"}, "--lang"),
        ({"format": "xml"}, "--format"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(NextwordError, match=message):
        Reading(**options)
