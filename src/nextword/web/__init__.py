"""The typing app and the HTTP API."""

from nextword.web.server import create_app
from nextword.web.site import Site

__all__ = ["Site", "create_app"]
