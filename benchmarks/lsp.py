"""The time of a key through the language server: a change and a completion, over real pipes.

    python benchmarks/lsp.py TEXT [OPTIONS OF nextword lsp]

The start of TEXT is typed into the middle of short and 10 MB documents.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil

KEYS = 600
_PROSE, _CODE = "See you at the café 😀 tomorrow, I hope. ", 'def f(x):\n    return "y"  # Why.\n\n'
DOCUMENTS = {
    "Prose, 4 kB": ("markdown", (_PROSE + "\n") * 100),
    "Prose, 10 MB": ("markdown", (_PROSE + "\n") * 230_000),
    "Prose, 10 MB in two lines": ("plaintext", (_PROSE * 115_000 + "\n") * 2),
    "Python, 4 kB": ("python", _CODE * 120),
    "Python, 10 MB": ("python", _CODE * 300_000),
}


class Client:
    """The least of an editor. The tests use it too."""

    def __init__(self, command: list[str], encoding: str = "utf-16") -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        capabilities = {"general": {"positionEncodings": [encoding]}}
        self.capabilities = self.ask("initialize", capabilities=capabilities)["capabilities"]
        self.tell("initialized")

    def tell(self, method: str, **params: object) -> None:
        self._send({"method": method, "params": params})

    def ask(self, method: str, **params: object) -> object:
        self._send({"id": 1, "method": method, "params": params or None})
        headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))["result"]

    def open(self, uri: str, language: str, text: str) -> None:
        self._document = {"uri": uri, "version": 0}
        opened = self._document | {"languageId": language, "text": text}
        self.tell("textDocument/didOpen", textDocument=opened)

    def insert(self, line: int, column: int, text: str) -> None:
        at = {"line": line, "character": column}
        changes = [{"range": {"start": at, "end": at}, "text": text}]
        self.tell("textDocument/didChange", textDocument=self._document, contentChanges=changes)

    def complete(self, line: int, column: int) -> list[dict]:
        at = {"line": line, "character": column}
        return self.ask("textDocument/completion", textDocument=self._document, position=at)[
            "items"
        ]

    def close(self) -> int:
        self.ask("shutdown")
        self._send({"method": "exit"})
        self.process.communicate()
        return self.process.returncode

    def _send(self, message: dict) -> None:
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()


def main(text: str, *options: str) -> None:
    words = Path(text).read_text("utf-8")[: 2 * KEYS].split()
    typed = " ".join(filter(str.isascii, words))[:KEYS]
    client = Client([str(Path(sys.executable).with_name("nextword")), "lsp", *options])
    server = psutil.Process(client.process.pid)
    print(
        "| Document | Median | 95th percentile | The server's CPU time, mean |\n|---|---|---|---|"
    )
    for number, (name, (language, document)) in enumerate(DOCUMENTS.items()):
        line, seconds = document.count("\n") // 2, []
        client.open(f"file:///{number}", language, document)
        client.insert(line, 0, "# \n")
        client.complete(line, 2)
        began = sum(server.cpu_times()[:2])
        for column, key in enumerate(typed, 2):
            pressed = time.perf_counter()
            client.insert(line, column, key)
            client.complete(line, column + 1)
            seconds.append(time.perf_counter() - pressed)
        busy = (sum(server.cpu_times()[:2]) - began) / len(typed)
        figures = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1], busy
        print(f"| {name} |", *(f"{1000 * one:.1f} ms |" for one in figures), flush=True)
    client.close()


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
