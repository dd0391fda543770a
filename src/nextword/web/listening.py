"""Running the app on a port of this machine."""

import contextlib
import gc
import ipaddress
import socket
from collections.abc import Callable, Sequence

import uvicorn

from nextword.errors import NextwordError
from nextword.web.guards import OwnSiteOnly
from nextword.web.limits import MAX_BODY_BYTES
from nextword.web.server import create_app
from nextword.web.site import Site

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


def serve(
    site: Site, host: str, port: int, allowed_hosts: Sequence[str], announce: Callable[[str], None]
) -> None:
    """Serve until interrupted, having passed the app's address to `announce`."""
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        if site.personal and not bound.is_loopback:
            raise NextwordError(
                f"--personal would send your words over the network from {host}. "
                "Leave out --host, and use an SSH tunnel to reach the app from elsewhere."
            )
        proxied = {name.lower() for name in allowed_hosts}
        is_restricted = bound.is_loopback or proxied
        hosts = {*_LOOPBACK_NAMES, address, host.lower(), *proxied} if is_restricted else set()
        config = uvicorn.Config(
            OwnSiteOnly(create_app(site), hosts, proxied),
            log_level="warning",
            access_log=False,
            ws_max_size=MAX_BODY_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=3,
        )
        gc.freeze()  # Or a collection that scans all the imported modules delays a keystroke.
        shown = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else host
        announce(f"http://{shown}:{port}/" + (f"#key={site.key}" if site.personal else ""))
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise NextwordError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
