import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nextword
from nextword.candidates.deep import states
from nextword.candidates.deep.lstm import advance, logits
from nextword.model.model import ModelContents
from nextword.training.deep.plan import Schedule, Shape, choose_shape

torch = pytest.importorskip("torch", reason="needs the deep extra")
from nextword.training.deep import checkpoint  # noqa: E402
from nextword.training.deep.module import LanguageModel  # noqa: E402
from nextword.training.deep.recurrence import Recurrence  # noqa: E402
from nextword.training.deep.text import TrainingText  # noqa: E402
from nextword.training.deep.trainer import Trainer  # noqa: E402

SOUNDS = {"fox": "barks", "owl": "hoots", "cow": "moos", "cat": "purrs", "bee": "buzzes"}
# Far more than three, so that knowing the animal matters for the best three words.
SOUNDS |= {"pig": "oinks", "hen": "clucks", "rat": "squeaks", "yak": "grunts", "nag": "neighs"}
SOUNDS |= {"elk": "roars", "ewe": "whines", "asp": "rattles", "jay": "trills", "dog": "yaps"}
FILLERS = [a + b for a in "bcdfg" for b in ("al", "em", "is", "ot")]
SMALL = Shape(rows=50, width=16, hidden=24)


def lines(count=3000):
    """The verb follows from a word that is too far back for n-grams."""
    random = np.random.default_rng(0)
    for animal in random.choice(list(SOUNDS), count):
        yield f"the {animal} {' '.join(random.choice(FILLERS, 3))} and it {SOUNDS[animal]} loudly"


@pytest.fixture(autouse=True)
def checkpoints(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "cache_folder", lambda: tmp_path)
    return tmp_path / "checkpoints"


@pytest.fixture(scope="module")
def deep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deep")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoint, "cache_folder", lambda: folder)
        options = {"order": 3, "ranker": False, "max_size": "400kB", "threads": 1}
        predictor = nextword.train(lines(), folder / "m.nextword", deep=True, effort=6, **options)
    assert not list(folder.glob("checkpoints/*"))
    return predictor


def test_the_quantised_kernels_agree_with_pytorch():
    torch.manual_seed(0)
    model = LanguageModel(SMALL, torch.rand(SMALL.rows)).eval()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    rows, lstm = torch.randint(SMALL.rows, (30,)), model.quantise()
    with torch.no_grad():
        expected = model(model.vectors[rows[:, None]])[0][:, 0] @ model.vectors.T + model.biases
    for length in (1, 2, 30):
        state = advance(lstm, lstm.first_state(), rows[:length].numpy().astype(np.uint16))
        found = logits(lstm.vectors, state, 0, SMALL.rows)
        assert found == pytest.approx(expected[length - 1].numpy(), abs=0.02)


@pytest.mark.parametrize(("steps", "lanes", "size"), [(1, 1, 3), (7, 5, 24), (4, 3, 70)])
def test_the_quick_recurrence_has_pytorch_s_outputs_and_gradients(steps, lanes, size):
    torch.manual_seed(0)
    layer, inputs = torch.nn.LSTM(16, size), torch.randn(steps, lanes, 16, requires_grad=True)
    state, slopes = torch.randn(2, 1, lanes, size), torch.randn(steps, lanes, size)
    wanted = [inputs, *layer.parameters()]
    plain, (_, plain_cell) = layer(inputs, tuple(state))
    quick, cell = Recurrence.apply(inputs, *state[:, 0], *wanted[1:3], sum(wanted[3:]))
    expected = [plain, plain_cell[0], *torch.autograd.grad(plain, wanted, slopes)]
    found = [quick, cell, *torch.autograd.grad(quick, wanted, slopes.bfloat16())]
    for one, other in zip(found, expected, strict=True):
        assert (one.float() - other).norm() < 0.02 * other.norm()


@pytest.mark.parametrize(("animal", "sound"), SOUNDS.items())
def test_it_knows_what_the_ngrams_cannot(deep, animal, sound):
    text = f"the {animal} bal cem dis and it "
    assert deep.suggest(text)[0].word == deep.suggest(text + sound[0])[0].word == sound
    assert deep.rank(text, SOUNDS.values())[0].word == sound
    assert sum(found.probability for found in deep.suggest(text, 99)) == pytest.approx(1)


def test_the_file_keeps_its_size_and_needs_no_pytorch(deep):
    assert deep.model.file.size <= 400_000
    assert "ranker.codes" not in deep.model.file
    script = "import sys; sys.modules['torch'] = None; from nextword.cli import main; main()"
    command = [sys.executable, "-c", script, "info", deep.model.file.name]
    assert "LSTM of 128 units" in subprocess.check_output(command, text=True)


def test_answers_depend_neither_on_earlier_questions_nor_on_threads(deep, monkeypatch):
    text = "\n".join(lines(18))
    texts = [text[:end] for end in range(0, len(text), 3)]
    monkeypatch.setattr(states, "_MOST_STATES", 5)
    typed = list(map(deep.suggest, texts))
    assert list(map(pickle.loads(pickle.dumps(deep)).suggest, texts[::-1]))[::-1] == typed
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(deep.suggest, texts)) == typed


def test_typing_on_in_a_long_line_seldom_reads_it_again(deep, monkeypatch):
    text, read = " ".join(lines(50)), []
    monkeypatch.setattr(states, "advance", lambda *a: read.append(len(a[2])) or advance(*a))
    for end in range(1000, 2000):
        deep.suggest(text[:end])
    assert 0 < sum(count > 8 for count in read) < 30


def test_a_blocked_word_is_not_proposed(deep):
    blocking = nextword.load(deep.model.file.name, block=["hoots"])
    assert "hoots" not in [s.word for s in blocking.suggest("the owl bal cem dis and it ", 99)]


@pytest.mark.parametrize("name", ["deep.gain", "deep.from_hidden.codes", "deep.vectors.scales"])
def test_arrays_that_do_not_fit_are_refused(deep, name):
    file = deep.model.file
    kinds = {"U8": np.uint8, "U32": np.uint32, "U64": np.uint64, "I8": np.int8, "F32": np.float32}
    entries = {k: entry for k, entry in file._entries.items() if k not in ("checksums", "padding")}
    arrays = {key: file.array(key, kinds[entry["dtype"]]) for key, entry in entries.items()}
    nextword.Predictor(ModelContents(file.settings, arrays).open())
    with pytest.raises(nextword.NextwordError, match="damaged"):
        nextword.Predictor(ModelContents(file.settings, arrays | {name: arrays[name][1:]}).open())


def test_an_interrupted_run_goes_on_to_the_same_weights_on_two_threads(checkpoints, monkeypatch):
    text = np.random.default_rng(0).integers(3, size=20_000).astype(np.uint16)
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN", 0)

    def train(report, threads=1):
        trainer = Trainer(TrainingText(text, 0, SMALL.rows), SMALL, Schedule(100_000, 0.1), seed=1)
        return trainer.train(text, threads, report)

    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    whole, shares = train(lambda _: None), []
    shutil.rmtree(checkpoints)
    with pytest.raises(KeyboardInterrupt):
        train(interrupt)
    resumed = train(shares.append, threads=2)
    assert shares[0] > 0.5
    assert np.array_equal(resumed.vectors.scales, whole.vectors.scales)
    for saved in checkpoints.iterdir():
        saved.write_bytes(saved.read_bytes()[:999])
    assert np.array_equal(train(lambda _: None).gain, whole.gain)


def test_training_stops_once_the_held_out_text_gets_worse():
    text = np.tile(np.arange(5, dtype=np.uint16), 2000)
    trainer = Trainer(TrainingText(text, 0, SMALL.rows), SMALL, Schedule(10 * 32_768, 0), seed=0)
    trainer.train(text[::-1], 1, lambda _: None)
    assert trainer.tokens_read < 6 * 32_768


def test_a_deep_model_that_does_not_help_is_left_out_with_the_reason(trained):
    random = np.random.default_rng(0)
    noise = [" ".join(random.choice(FILLERS, 10)) for _ in range(2100)]
    model = trained(noise, deep=True, effort=0.1, order=2, threads=1).model
    assert "did not help" in model.settings["deep_left_out"]
    assert "deep.frequent" not in model.file
    assert "under 20,000 words" in trained(noise[:9], deep=True).model.settings["deep_left_out"]


def test_the_shape_follows_the_corpus_and_the_file():
    assert choose_shape(10**5, None).bytes < choose_shape(10**7, None).bytes
    assert choose_shape(10**7, 5 * 10**6).bytes < 3.5 * 10**6
    assert choose_shape(10**7, 10**5) is None


def test_missing_pytorch_is_told_before_any_work(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(nextword.NextwordError, match=r'pip install "\.\[deep\]"'):
        nextword.train("missing.txt", tmp_path / "m.nextword", deep=True)


def test_loading_undoes_quantising():
    torch.manual_seed(0)
    first, second = (LanguageModel(SMALL, torch.rand(SMALL.rows)).eval() for _ in range(2))
    second.load(first.quantise())
    rows = torch.randint(SMALL.rows, (10, 1))
    with torch.no_grad():
        expected, found = (model(model.vectors[rows])[0].numpy() for model in (first, second))
    assert found == pytest.approx(expected, abs=0.05)


def test_a_base_s_deep_model_is_kept_or_trained_on(deep, tmp_path):
    base, asked = deep.model.file.name, "the owl bal cem dis and it "
    kept = nextword.train(iter(["aardvarks are quiet"]), base=base, lang="mixed")
    assert kept.suggest(asked)[0].word == "hoots"

    # So little training would teach a new network nothing.
    more = (line.replace("loudly", "aloud") for line in lines())
    further = nextword.train(
        more, base=base, lang="mixed", order=3, deep=True, effort=0.2, threads=1
    )
    assert further.model.settings["deep"]["tokens"] < deep.model.settings["deep"]["tokens"] / 5
    assert further.suggest(asked)[0].word == "hoots"
