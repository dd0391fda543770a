"""Files behind a URL, through fsspec."""

import re
from typing import Any

from nextword.corpus.lines import BLOCK_SIZE
from nextword.corpus.names import GLOB, is_hidden
from nextword.corpus.streams import RemoteFile, Spool, Stream
from nextword.errors import NextwordError

STALL_SECONDS = 60


def remote_files(url: str) -> list[Stream]:
    import fsspec

    try:
        filesystem, path = fsspec.url_to_fs(url, **_web_options(url))
        # In a web address, `?` starts a query.
        is_web = url.startswith(("http://", "https://"))
        if "*" in path or (GLOB.search(path) and not is_web):
            entries = filesystem.glob(path, detail=True)
        elif not is_web and filesystem.isdir(path):
            entries = filesystem.find(path, detail=True)
        elif not is_web:
            return [RemoteFile(url, filesystem.size(path) or 0, filesystem, path)]
        else:
            # Many servers cannot send parts of a file, and a second pass would fetch it again.
            with filesystem.open(path, "rb", block_size=0) as download:
                return [Spool(url, iter(lambda: download.read(BLOCK_SIZE), b""))]
        files: list[Stream] = [
            RemoteFile(filesystem.unstrip_protocol(name), entry["size"] or 0, filesystem, name)
            for name, entry in sorted(entries.items())
            if entry["type"] == "file" and not is_hidden(name.removeprefix(GLOB.split(path)[0]))
        ]
        if not files:
            raise FileNotFoundError
    except Exception as error:  # Each of fsspec's back ends has errors of its own.
        raise NextwordError(f"Cannot read {url}: {_describe_failure(error)}.") from error
    return files


def _web_options(url: str) -> dict[str, Any]:
    """Let a download take any time while bytes arrive; aiohttp gives it five minutes in all."""
    if not (web := re.search(r"(?:^|::)(https?)://", url)):
        return {}
    from aiohttp import ClientTimeout

    timeout = ClientTimeout(total=None, sock_connect=STALL_SECONDS, sock_read=STALL_SECONDS)
    return {web[1]: {"timeout": timeout}}


def _describe_failure(error: BaseException) -> str:
    # fsspec reports any failure to reach a web address as a missing file.
    cause = error.__cause__ or error if isinstance(error, FileNotFoundError) else error
    if isinstance(cause, TimeoutError):
        return f"nothing came for {STALL_SECONDS} seconds. Try again"
    if isinstance(cause, FileNotFoundError) or getattr(cause, "status", None) == 404:
        return "nothing is found there. Check it"
    return str(cause).rstrip(".") or type(cause).__name__
