import socket

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from nextword import NextwordError
from nextword.web import Site, create_app
from nextword.web.listening import serve


def opens_session(server, host, origin):
    port = httpx.URL(server.url).port
    address, origin = f"ws://{host}:{port}/websocket/", origin.format(port=port)
    with socket.create_connection(("127.0.0.1", port)) as line:
        try:
            with connect(address, sock=line, origin=origin) as websocket:
                return "sessionId" in websocket.recv()
        except InvalidStatus:
            return False


@pytest.mark.parametrize(
    ("host", "origin", "opens"),
    [
        ("127.0.0.1", "http://127.0.0.1:{port}", True),
        ("localhost", "http://localhost:{port}", True),
        ("127.0.0.1", "https://words.example", True),
        ("127.0.0.1", "http://other.example", False),
        ("127.0.0.1", "http://127.0.0.1:1", False),
        ("127.0.0.1", "null", False),
        ("other.example", "http://other.example:{port}", False),
    ],
)
def test_only_the_apps_own_page_opens_a_session(server, host, origin, opens):
    assert opens_session(server, host, origin) == opens


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("Words.example", 200), ("localhost.example", 400)],
)
def test_only_known_host_names_are_answered(server, host, status):
    assert httpx.get(server.url, headers={"host": host}, trust_env=False).status_code == status


def test_the_page_holds_no_key_and_cannot_be_framed(server):
    page = httpx.get(server.url, trust_env=False)
    assert server.link.partition("#key=")[2] not in page.text
    assert page.headers["content-security-policy"] == "frame-ancestors 'self'"


def test_personal_words_stay_off_the_network(english, tmp_path):
    site = Site({"en": english}, personal=tmp_path / "me.db")
    with pytest.raises(NextwordError, match="over the network"):
        serve(site, "0.0.0.0", 0, [], pytest.fail)
    assert not site.personal.exists()


def test_faults_in_the_options_are_found_at_the_start(english, tmp_path, server):
    models = {"en": english}
    with pytest.raises(NextwordError, match="another --port"):
        serve(Site(models), "127.0.0.1", httpx.URL(server.url).port, [], pytest.fail)
    with pytest.raises(NextwordError, match="Cannot open"):
        serve(Site(models, personal=tmp_path), "127.0.0.1", 0, [], pytest.fail)
    with pytest.raises(NextwordError, match="no report"):
        Site(models, report=tmp_path / "missing.html")
    with pytest.raises(NextwordError, match="Cannot write"):
        create_app(Site(models, feedback=tmp_path))
