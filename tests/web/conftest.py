import pytest
from web.serving import chromium, serving
from web.visitor import Visitor

import nextword
from nextword.file_kinds import REPORT_SIGNATURE

ENGLISH = [
    *["thank you very much for the flowers"] * 20,
    *["the cat sat on the mat"] * 6,
    *["the car is red"] * 4,
    *["the cake is good"] * 2,
    "she said hello to him",
    "we welcome you",
    *["see you tomorrow at noon", "I would like to go"] * 8,
    *(f"our {word}" for word in ["responsibility", "responsibilities", "responsible"]),
]
GERMAN = ["der Hund schläft im Garten", "der Hund frisst"] * 3


@pytest.fixture(scope="session")
def model_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, lines in {"en": ENGLISH, "de": GERMAN}.items():
        nextword.train(iter(lines), folder / f"{name}.nextword", lang=name)
    return {name: folder / f"{name}.nextword" for name in ("en", "de")}


@pytest.fixture(scope="session")
def english(model_files):
    return nextword.load(model_files["en"])


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "report.html").write_bytes(
        REPORT_SIGNATURE + b"<title>Report</title><h1>Findings</h1>"
    )
    return folder


@pytest.fixture(scope="session")
def server(model_files, files):
    """The command with everything on. Its `url` makes a visitor a guest, its `link` the owner."""
    arguments = [
        *("--model", model_files["en"], "--model", model_files["de"]),
        *("--report", files / "report.html", "--feedback", files / "feedback.jsonl"),
        *("--personal", files / "me.db", "--allow-host", "words.example"),
    ]
    with serving(*arguments) as started:
        yield started


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Open an address as a new visitor. A script error on the page fails the test."""
    contexts, errors = [], []

    def open_page(address, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return Visitor(page, address)

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def app(visit, server):
    return visit(server.url)


@pytest.fixture
def owner(visit, server, english, files):
    with english.session(personal=files / "me.db") as session:
        session.wipe()
        session.paused = False
    return visit(server.link)
