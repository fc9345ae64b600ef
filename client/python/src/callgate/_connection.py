"""The Connect protocol over HTTP, with a deadline and retries around every call."""

import asyncio
import ipaddress
import json
import os
import ssl
import struct
import threading
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import contextmanager
from typing import TypedDict, Unpack

import httpx

from ._errors import BadReply, Error, Refused, TimedOut, Unreachable

SERVICE = "/callgate.v1.DecisionService/"
# Before each message of a stream: its flags and its length.
ENVELOPE = struct.Struct(">BI")
END_OF_STREAM = 2

Path = str | os.PathLike[str]


class ClientOptions(TypedDict, total=False):
    """How to reach a server."""

    key: str | None
    """Made by `callgate keygen`."""
    ca_cert: Path
    """A PEM file of whom to trust, in place of the system's roots."""
    client_cert: tuple[Path, Path]
    """The PEM files of a certificate and its private key, for mutual TLS."""
    deadline: float
    """Seconds for one call, connecting and retries included. The default is 5."""
    retries: int
    """How often a call is sent again when the server is unavailable. The default is 4."""


def pauses() -> Iterator[float]:
    pause = 0.025
    while True:
        yield pause
        pause = min(pause * 2, 1)


def is_passing(error: Error) -> bool:
    """Whether the same request may well succeed later."""
    if isinstance(error, Refused):
        return error.code in ("unavailable", "deadline_exceeded")
    return isinstance(error, Unreachable | TimedOut)


class Connection:
    def __init__(self, address: str, **options: Unpack[ClientOptions]) -> None:
        check_names(options, ClientOptions.__optional_keys__)
        self.deadline = options.get("deadline", 5)
        self._retries = options.get("retries", 4)
        self._headers = {"connect-protocol-version": "1", **_bearer(options.get("key"))}
        address = address.strip()
        self._socket = address.removeprefix("unix:") if address.startswith("unix:") else None
        self._url = _url("http://localhost" if self._socket else address, options)
        self._tls = _tls(self._url, options)
        self._pools: dict[asyncio.AbstractEventLoop, httpx.AsyncClient] = {}
        self._pools_lock = threading.Lock()

    async def call(
        self,
        method: str,
        request: Mapping[str, object],
        *,
        idempotent: bool = True,
        deadline: float | None = None,
    ) -> object:
        """Sends a request until it is answered, or the retries or the deadline run out."""
        deadline = self.deadline if deadline is None else deadline
        try:
            async with asyncio.timeout(deadline):
                for _, pause in zip(range(self._retries), pauses(), strict=False):
                    try:
                        return await self._send(method, request)
                    except Error as error:
                        if not is_passing(error) or (not idempotent and _may_have_arrived(error)):
                            raise
                    await asyncio.sleep(pause)
                return await self._send(method, request)
        except TimeoutError:
            raise TimedOut(f"callgate did not answer within {deadline} s") from None

    async def stream(
        self, method: str, request: Mapping[str, object]
    ) -> AsyncGenerator[object, None]:
        """Gives a stream's messages. The deadline is for its start alone."""
        body = json.dumps(request).encode()
        body = ENVELOPE.pack(0, len(body)) + body
        try:
            async with asyncio.timeout(self.deadline):
                response = await self._post(method, "application/connect+json", body)
        except TimeoutError:
            raise TimedOut(f"callgate did not answer within {self.deadline} s") from None
        unread = bytearray()
        try:
            with _transport_errors():
                async for chunk in response.aiter_bytes():
                    unread += chunk
                    for flags, message in _take_messages(unread):
                        if flags & END_OF_STREAM:
                            raise _end_of_stream(message)
                        yield message
            raise _end_of_stream(None)
        finally:
            await response.aclose()

    async def close(self) -> None:
        with self._pools_lock:
            pool = self._pools.pop(asyncio.get_running_loop(), None)
        if pool is not None:
            await pool.aclose()

    async def _send(self, method: str, request: Mapping[str, object]) -> object:
        response = await self._post(method, "application/json", json.dumps(request).encode())
        return _parse(await _body(response))

    async def _post(self, method: str, content_type: str, body: bytes) -> httpx.Response:
        """Gives a reply of status 200, with its body still to read."""
        pool = self._pool()
        headers = {**self._headers, "content-type": content_type}
        url = self._url + SERVICE + method
        request = pool.build_request("POST", url, content=body, headers=headers)
        with _transport_errors():
            response = await pool.send(request, stream=True, follow_redirects=False)
        if response.status_code != 200:
            raise _failure(response.status_code, await _body(response))
        return response

    def _pool(self) -> httpx.AsyncClient:
        """Sockets belong to one event loop, and a client may outlive many."""
        loop = asyncio.get_running_loop()
        with self._pools_lock:
            if loop not in self._pools:
                self._pools = {old: it for old, it in self._pools.items() if not old.is_closed()}
                # With a limit, agents that wait for a reviewer would hold up the others.
                limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
                transport = httpx.AsyncHTTPTransport(self._tls, uds=self._socket, limits=limits)
                self._pools[loop] = httpx.AsyncClient(
                    transport=transport, timeout=None, trust_env=False
                )
            return self._pools[loop]


def check_names(options: Mapping[str, object], known: frozenset[str]) -> None:
    """A misspelt option must not quietly drop a profile or a certificate."""
    if unknown := options.keys() - known:
        raise TypeError(f"unknown option {min(unknown)!r}; there are {', '.join(sorted(known))}")


def _bearer(key: str | None) -> dict[str, str]:
    if key is None:
        return {}
    key = key.strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ValueError("the key is empty, or holds a character that no key has")
    return {"authorization": f"Bearer {key}"}


def _has_certificates(options: ClientOptions) -> bool:
    return "ca_cert" in options or "client_cert" in options


def _url(address: str, options: ClientOptions) -> str:
    """The address with a scheme. A key leaves this machine in clear only if the address says so."""
    # It does not quote the address, which may hold a password or be a misplaced key.
    mistake = ValueError(
        "a server's address is http://HOST:PORT, https://HOST:PORT or unix:PATH, with no user or "
        "password"
    )
    try:
        url = httpx.URL(address if "://" in address else f"http://{address}")
    except httpx.InvalidURL:
        raise mistake from None
    has_extras = url.userinfo or url.query or url.fragment
    if url.scheme not in ("http", "https") or not url.host or has_extras:
        raise mistake
    key_would_leave = options.get("key") is not None and not _is_loopback(url.host)
    if "://" not in address and (key_would_leave or _has_certificates(options)):
        url = httpx.URL(f"https://{address}")
    return str(url).rstrip("/")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _tls(url: str, options: ClientOptions) -> ssl.SSLContext:
    if not url.startswith("https:"):
        if _has_certificates(options):
            raise ValueError("certificates need an https:// address")
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context = ssl.create_default_context(cafile=options.get("ca_cert"))
    if "client_cert" in options:
        context.load_cert_chain(*options["client_cert"])
    return context


@contextmanager
def _transport_errors() -> Iterator[None]:
    try:
        yield
    except (httpx.RequestError, ssl.SSLError) as error:
        cause = str(error) or type(error).__name__
        raise Unreachable(f"cannot reach callgate: {cause}") from error


def _may_have_arrived(error: Error) -> bool:
    return not isinstance(error, Refused) and not isinstance(error.__cause__, httpx.ConnectError)


async def _body(response: httpx.Response) -> bytes:
    try:
        with _transport_errors():
            return await response.aread()
    finally:
        await response.aclose()


def _parse(text: bytes | bytearray) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise BadReply("the server's reply is not JSON") from None


def _take_messages(unread: bytearray) -> Iterator[tuple[int, object]]:
    while len(unread) >= ENVELOPE.size:
        flags, length = ENVELOPE.unpack_from(unread)
        end = ENVELOPE.size + length
        if len(unread) < end:
            return
        message = _parse(unread[ENVELOPE.size : end])
        del unread[:end]
        yield flags, message


def _refusal(status: object) -> Refused | None:
    if isinstance(status, dict) and isinstance(status.get("code"), str):
        return Refused(status["code"], str(status.get("message", "")))
    return None


def _end_of_stream(message: object) -> Error:
    status = message.get("error") if isinstance(message, dict) else None
    return _refusal(status) or Unreachable("callgate ended the stream")


def _failure(status: int, body: bytes) -> Error:
    try:
        refusal = _refusal(_parse(body))
    except BadReply:
        refusal = None
    if refusal is not None:
        return refusal
    if status in (502, 503, 504):
        return Unreachable(f"cannot reach callgate: a proxy answered with HTTP status {status}")
    return BadReply(f"the server answered with HTTP status {status}")
