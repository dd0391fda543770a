import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import aiohttp
import pytest
from document_samples import docx

from nextword.errors import NextwordError

LINES = ["red fox runs", "good dog sits"]
CONTENT = docx(LINES)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/missing":
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        for start in range(0, len(CONTENT), 100):
            self.wfile.write(CONTENT[start : start + 100])
            if self.path == "/stalled":
                return self.server.finished.wait()
            if self.path == "/cut":
                return None
            time.sleep(0.03)
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.finished = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.finished.set()
        server.shutdown()


def test_a_download_may_take_longer_than_aiohttp_would_allow(site, read, monkeypatch):
    monkeypatch.setattr("aiohttp.client.DEFAULT_TIMEOUT", aiohttp.ClientTimeout(total=0.01))
    assert read(f"{site}/slow?key=1") == LINES


@pytest.mark.parametrize(
    ("path", "cause"),
    [("stalled", "nothing came"), ("missing", "nothing is found"), ("cut", r"\w")],
)
def test_a_failed_download_names_the_cause(path, cause, site, read, monkeypatch):
    if path == "stalled":
        monkeypatch.setattr("nextword.corpus.urls.STALL_SECONDS", 0.2)
    with pytest.raises(NextwordError, match=f"Cannot read {site}/{path}: {cause}"):
        read(f"{site}/{path}")
