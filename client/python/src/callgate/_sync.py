"""The blocking client: each method runs its async namesake on one background event loop."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine, Generator, Iterable, Sequence
from typing import Any, Self, TypeVar, Unpack

from ._client import DEFAULT_WAIT, AsyncClient, AsyncSession, SessionOptions
from ._connection import ClientOptions
from ._errors import Refused
from ._types import ActiveGrant, Ask, AskEvent, Call, Decision

T = TypeVar("T")

# By process, since a fork has none of its parent's threads.
_loops: dict[int, asyncio.AbstractEventLoop] = {}


def _background_loop() -> asyncio.AbstractEventLoop:
    process = os.getpid()
    if process not in _loops:
        loop = asyncio.new_event_loop()
        if _loops.setdefault(process, loop) is loop:
            threading.Thread(target=loop.run_forever, name="callgate", daemon=True).start()
        else:
            loop.close()
    return _loops[process]


def block_on(work: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(work, _background_loop())
    try:
        return future.result()
    finally:
        # After Ctrl-C, a wait that went on would spend an approval on nothing.
        future.cancel()


class Client:
    """A client of `http://HOST:PORT`, `https://HOST:PORT` or `unix:PATH`. It connects on use."""

    def __init__(self, address: str, **options: Unpack[ClientOptions]) -> None:
        self._async = AsyncClient(address, **options)

    def start_session(self, **options: Unpack[SessionOptions]) -> "Session":
        """Starts a conversation that has no past, under a new `id`."""
        return Session(block_on(self._async.start_session(**options)))

    def session(self, id: str, **options: Unpack[SessionOptions]) -> "Session":
        """A handle on a conversation. It starts nothing, so a lost past stays known as lost."""
        return Session(self._async.session(id, **options))

    def asks(self, *, tenant: str = "") -> list[Ask]:
        """The asks that wait for a reviewer, oldest first."""
        return block_on(self._async.asks(tenant=tenant))

    def watch_asks(self, *, tenant: str = "") -> Generator[AskEvent, None, None]:
        """The pending asks, then each change. It ends only with an `Error`: watch again."""
        # When it is dropped, its event loop closes it.
        events = self._async.watch_asks(tenant=tenant)

        async def next_event() -> AskEvent:
            return await anext(events)

        while True:
            yield block_on(next_event())

    def close(self) -> None:
        block_on(self._async.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Session:
    """A handle on one conversation, made by a `Client`."""

    def __init__(self, session: AsyncSession) -> None:
        self.as_async = session

    @property
    def id(self) -> str:
        return self.as_async.id

    def replace(self, **options: Unpack[SessionOptions]) -> "Session":
        """The same conversation with other options, as for a subagent."""
        return Session(self.as_async.replace(**options))

    def decide(self, call: Call) -> Decision:
        """Decides one call."""
        return block_on(self.as_async.decide(call))

    def decide_batch(self, calls: Sequence[Call]) -> list[Decision | Refused]:
        """Decides calls in order, under one revision of the policies. Each gets its own result."""
        return block_on(self.as_async.decide_batch(calls))

    def review(self, call: Call, *, wait: float = DEFAULT_WAIT) -> Decision:
        """Decides a call, and waits for a reviewer's answer to an ask: see `AsyncSession`."""
        return block_on(self.as_async.review(call, wait=wait))

    def run(self, call: Call, tool: Callable[[], T], *, review: bool = False) -> T:
        """Runs `tool` if the call is allowed, and raises `NotAllowed` if it is not."""
        block_on(self.as_async._require_allow(call, review))
        return tool()

    def resolve(self, decision_id: str, *, approved: bool, note: str = "") -> None:
        """Records a person's answer. An approval allows that call once; a rejection denies it."""
        block_on(self.as_async.resolve(decision_id, approved=approved, note=note))

    def record_run(self, decision_id: str) -> None:
        """Records that an ask was approved at your own prompt, and that its call has run."""
        block_on(self.as_async.record_run(decision_id))

    def grant(
        self, grants: Iterable[tuple[str, str]], *, ttl: float | None = None
    ) -> Sequence[str]:
        """Grants `(tool, pattern)` pairs for `ttl` seconds or the session, and gives their ids."""
        return block_on(self.as_async.grant(grants, ttl=ttl))

    def grant_suggested(
        self, ask: Decision | Ask, *, narrow: bool = False, ttl: float | None = None
    ) -> Sequence[str]:
        """Grants what an ask suggests, if anything, and gives the grants' ids."""
        return block_on(self.as_async.grant_suggested(ask, narrow=narrow, ttl=ttl))

    def grants(self) -> Sequence[ActiveGrant]:
        """The live grants, oldest first."""
        return block_on(self.as_async.grants())

    def revoke(self, grant_id: str) -> None:
        """Withdraws one grant."""
        block_on(self.as_async.revoke(grant_id))

    def reset_turn(self) -> None:
        """Clears this agent's repeat counts, and keeps the grants."""
        block_on(self.as_async.reset_turn())

    def end(self) -> None:
        """Has the server forget the session."""
        block_on(self.as_async.end())
