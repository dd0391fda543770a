"""Serving on standard input and output.

pygls's `start_io` hands each line of each message to a thread and back, which takes longer than
the suggestions do. Here one thread passes on whatever has arrived.
"""

import asyncio
import os
import signal
import sys
import threading
from contextlib import suppress

from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

_CHUNK_BYTES = 1 << 16


class _Reader(asyncio.StreamReader):
    async def readline(self) -> bytes:
        await asyncio.sleep(0)  # A request must see the text before the next message changes it.
        return await super().readline()


def serve_on_pipes(server: LanguageServer) -> None:
    """Return when the editor leaves, or stops the process."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # pygls closes the stream that it is given, and the command still needs its own.
    with (
        suppress(KeyboardInterrupt, asyncio.IncompleteReadError, BrokenPipeError),
        open(sys.stdout.fileno(), "wb", closefd=False) as output,
    ):
        server.protocol.set_writer(StdoutWriter(output))
        asyncio.run(_serve(server))


async def _serve(server: LanguageServer) -> None:
    loop, reader = asyncio.get_running_loop(), _Reader()

    def pass_on() -> None:
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(ConnectionError):
                while chunk := os.read(sys.stdin.fileno(), _CHUNK_BYTES):
                    loop.call_soon_threadsafe(reader.feed_data, chunk)
            loop.call_soon_threadsafe(reader.feed_eof)

    threading.Thread(target=pass_on, name="input", daemon=True).start()
    await run_async(threading.Event(), reader, server.protocol)
