"""Middleware that refuses oversized bodies, and requests made by another site's pages."""

from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from nextword.web.limits import MAX_BODY_BYTES

_TOO_LARGE = f"The body is over the limit of {MAX_BODY_BYTES:,} bytes."
_PAGE_HEADERS = [
    (b"content-security-policy", b"frame-ancestors 'self'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


class BodyLimit:
    """Starlette has such a limit too, but its refusal does not say what the limit is."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        declared, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if declared <= MAX_BODY_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= MAX_BODY_BYTES:
                    return message
            raise HTTPException(413, _TOO_LARGE)

        return await self._app(scope, receive_within_limit, send)


class OwnSiteOnly:
    """Keeps other sites' pages from opening the app's websocket, or framing the app.

    With `hosts` it answers to those names alone: otherwise a site that points its own name at
    this machine (DNS rebinding) would count as the app's own.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], proxied: Collection[str]) -> None:
        self._app, self._hosts, self._proxied = app, hosts, proxied

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        is_known = not self._hosts or _name(host) in self._hosts
        if scope["type"] == "websocket":
            is_own = is_known and self._is_own_origin(headers.get("origin"), host)
            return await (self._app if is_own else WebSocketClose())(scope, receive, send)
        if not is_known:
            detail = "This server does not answer to that host name. Name it with --allow-host."
            return await JSONResponse({"detail": detail}, 400)(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_PAGE_HEADERS]
            await send(message)

        return await self._app(scope, receive, send_with_headers)

    def _is_own_origin(self, origin: str | None, host: str) -> bool:
        if origin is None:  # Browsers always send one.
            return True
        address = origin.lower().partition("://")[2]
        return address == host or _name(address) in self._proxied


def _name(address: str) -> str:
    """Return `example.org` for `example.org:80`, and `::1` for `[::1]:80`."""
    return address[1:].partition("]")[0] if address.startswith("[") else address.partition(":")[0]


class ApiCors(CORSMiddleware):
    """Lets the pages of some sites read the API, but neither the app's page nor the report."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_api = scope.get("path", "").removeprefix(scope.get("root_path", "")).startswith("/api/")
        await (super().__call__ if is_api else self.app)(scope, receive, send)
