import json
import re

import httpx
import pytest
from starlette.testclient import TestClient

import nextword
from nextword.web import Site, create_app, limits


@pytest.fixture(scope="module")
def api(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


def as_json(suggestions):
    return [suggestion._asdict() for suggestion in suggestions]


def test_answers_are_the_librarys(api, english, model_files):
    def post(path, **body):
        return api.post(f"/api/{path}", json=body).json()

    assert post("suggest", text="the ca") == as_json(english.suggest("the ca", 3))
    assert post("predict", text="the cat", k=2) == as_json(english.predict("the cat", 2))
    ranked = english.rank("the", ["him", "cat"])
    assert post("rank", text="the", choices=["him", "cat"]) == as_json(ranked)
    assert post("phrases", text="the ca") == as_json(english.phrases("the ca"))
    assert post("letters", text="the ca") == english.letters("the ca")
    assert post("correct", text="see you tomorow ") == english.correct("see you tomorow ")._asdict()
    assert post("correct", text="see you tomorrow ") is None
    [car] = post("suggest", text="the c", after="ar is red", k=1)
    assert [car] == as_json(english.suggest("the c", 1, after="ar is red"))
    taken = post("take", text="the c", suggestion=car, after="ar is red")
    assert taken == {"before": "the car ", "after": "is red"}
    german = nextword.load(model_files["de"])
    assert post("suggest", text="der ", model="de") == as_json(german.suggest("der "))


@pytest.mark.parametrize("emoji", ["😀", "\ud83d"])
def test_start_counts_code_points(api, emoji):
    body = json.dumps({"text": f"{emoji} the ca"})
    answer = api.post("/api/suggest", content=body, headers={"content-type": "application/json"})
    assert answer.json()[0]["start"] == 6


def test_health_names_the_models(api):
    health = api.get("/api/health").json()
    assert health["status"] == "ok"
    assert [(m["name"], m["language"]) for m in health["models"]] == [("en", "en"), ("de", "de")]


def test_the_schema_states_paths_and_limits(api):
    schema = api.get("/openapi.json").json()
    names = ["suggest", "predict", "rank", "phrases", "letters", "correct", "take", "health"]
    assert set(schema["paths"]) == {f"/api/{name}" for name in names}
    fields = schema["components"]["schemas"]["WordsQuery"]["properties"]
    assert fields["text"]["maxLength"] == limits.MAX_TEXT_CHARACTERS
    assert fields["k"]["maximum"] == limits.MAX_K


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("suggest", {"text": "x" * (limits.MAX_TEXT_CHARACTERS + 1)}, "100000"),
        ("suggest", {"text": "", "k": limits.MAX_K + 1}, "k: .* 100"),
        ("suggest", {"text": "", "k": 0}, "k: .* 1"),
        ("suggest", {"text": "", "k": True}, "k: "),
        ("suggest", {"text": "", "count": 3}, "count: "),
        ("predict", {"text": 5}, "text: "),
        ("predict", {}, "text: "),
        ("predict", [], "JSON object"),
        ("predict", {"text": "", "model": "fr"}, "en, de"),
        ("rank", {"text": "", "choices": ["a"] * (limits.MAX_CHOICES + 1)}, "choices: .* 100"),
        ("rank", {"text": "", "choices": ["a" * 201]}, "choices.0: .* 200"),
    ],
)
def test_a_refusal_names_the_rule(api, path, body, named):
    answer = api.post(f"/api/{path}", json=body)
    assert answer.status_code == 422
    assert re.search(named, answer.json()["detail"])
    assert len(answer.content) < 200


@pytest.mark.parametrize("content", [b"", b"{", b"\xff\xfe{", b"[" * 100_000, b'{"\\ud83d": 1}'])
@pytest.mark.parametrize("kind", ["application/json", "text/plain"])
def test_a_broken_body_is_the_clients_fault(api, content, kind):
    answer = api.post("/api/suggest", content=content, headers={"content-type": kind})
    assert answer.status_code in (400, 422)


def test_the_longest_text_fits_in_a_body(api):
    body = json.dumps({"text": "😀" * limits.MAX_TEXT_CHARACTERS, "k": limits.MAX_K})
    answer = api.post("/api/suggest", content=body, headers={"content-type": "application/json"})
    assert answer.status_code == 200


@pytest.mark.parametrize("wrap", [bytes, lambda body: iter([body])], ids=["declared", "chunked"])
def test_a_large_body_is_refused(api, wrap):
    answer = api.post("/api/suggest", content=wrap(b" " * (limits.MAX_BODY_BYTES + 1)))
    assert answer.status_code == 413
    assert "2,000,000 bytes" in answer.json()["detail"]


def test_only_pages_of_a_named_site_may_read_and_only_the_api(english):
    client = TestClient(create_app(Site({"en": english}, origins=["https://Example.org:443/"])))

    def allowed(method, path, origin, **headers):
        answer = client.request(method, path, headers={"origin": origin, **headers})
        return answer.is_success and answer.headers.get("access-control-allow-origin")

    preflight = {
        "access-control-request-method": "POST",
        "access-control-request-headers": "content-type",
    }
    site = "https://example.org"
    assert allowed("OPTIONS", "/api/suggest", site, **preflight) == site
    assert allowed("GET", "/api/health", site) == site
    assert not allowed("GET", "/api/health", "https://example.com")
    assert not allowed("GET", "/", site)


@pytest.mark.parametrize("origin", ["*", "example.org", "https://example.org/page", "null"])
def test_an_origin_must_name_one_site(english, origin):
    with pytest.raises(nextword.NextwordError, match="scheme and host"):
        Site({"en": english}, origins=[origin])
