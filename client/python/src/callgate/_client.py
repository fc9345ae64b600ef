"""The client and its sessions. `_sync` has the same, for code that does not await."""

import asyncio
import json
import secrets
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any, Self, TypedDict, TypeVar, Unpack

from . import _replies as replies
from ._connection import ClientOptions, Connection, check_names, is_passing, pauses
from ._errors import BadReply, Error, NotAllowed, Refused
from ._replies import read
from ._types import ActiveGrant, Ask, AskEvent, AskState, Call, Decision, Mode, Principal

T = TypeVar("T")

MODES = {"standard": "MODE_UNSPECIFIED", "yolo": "MODE_YOLO", "bypass": "MODE_BYPASS"}
# Seconds. A wait for an answer is renewed this often, in case its connection has died unnoticed.
LONG_POLL = 30
DEFAULT_WAIT = 24 * 60 * 60


class SessionOptions(TypedDict, total=False):
    """What all of a session's calls share."""

    tenant: str
    """Whose policy applies. The default is the key's own tenant, or else the baseline alone."""
    profile: str
    """The kind of agent, whose rules are added to the tenant's."""
    agent: str
    """The subagent, which has its own repeat counts and shares the grants."""
    principal: Principal
    """The person for whom the agent acts."""
    actor: str
    """Who answers prompts, for the audit log."""
    workspace: str
    """The project's root, absolute."""
    cwd: str
    home: str
    resolved_paths: Mapping[str, str]
    mode: Mode
    """How far asks are waived."""
    headless: bool
    """Nobody can answer a prompt, so an ask becomes a deny unless it is put up for review."""


class AsyncClient:
    """A client of `http://HOST:PORT`, `https://HOST:PORT` or `unix:PATH`. It connects on use."""

    def __init__(self, address: str, **options: Unpack[ClientOptions]) -> None:
        self._connection = Connection(address, **options)

    async def start_session(self, **options: Unpack[SessionOptions]) -> "AsyncSession":
        """Starts a conversation that has no past, under a new `id`."""
        session = self.session(secrets.token_hex(16), **options)
        await session._command("StartSession", replies.Empty)
        return session

    def session(self, id: str, **options: Unpack[SessionOptions]) -> "AsyncSession":
        """A handle on a conversation. It starts nothing, so a lost past stays known as lost."""
        return AsyncSession(self._connection, id, options)

    async def asks(self, *, tenant: str = "") -> list[Ask]:
        """The asks that wait for a reviewer, oldest first."""
        asks: list[Ask] = []
        token = ""
        while True:
            reply = await self._connection.call("ListAsks", {"tenant": tenant, "pageToken": token})
            page = read(replies.ListAsksResponse, reply)
            asks += page.asks
            token = page.next_page_token
            if not token:
                return asks

    async def watch_asks(self, *, tenant: str = "") -> AsyncGenerator[AskEvent, None]:
        """The pending asks, then each change. It ends only with an `Error`: watch again."""
        async with aclosing(self._connection.stream("WatchAsks", {"tenant": tenant})) as messages:
            async for message in messages:
                yield read(AskEvent, message)

    async def close(self) -> None:
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class AsyncSession:
    """A handle on one conversation, made by an `AsyncClient`."""

    def __init__(self, connection: Connection, id: str, options: SessionOptions) -> None:
        check_names(options, SessionOptions.__optional_keys__)
        if options.get("mode", "standard") not in MODES:
            raise ValueError(f"the mode is one of {', '.join(MODES)}, not {options['mode']!r}")
        if "principal" in options and isinstance(options["principal"].roles, str):
            raise TypeError("a principal's roles are a list of names, not one string")
        self._connection = connection
        self.id = id
        self.options = options

    def replace(self, **options: Unpack[SessionOptions]) -> "AsyncSession":
        """The same conversation with other options, as for a subagent."""
        return AsyncSession(self._connection, self.id, self.options | options)

    async def decide(self, call: Call) -> Decision:
        """Decides one call."""
        return read(Decision, await self._connection.call("Decide", self._request(call)))

    async def decide_batch(self, calls: Sequence[Call]) -> list[Decision | Refused]:
        """Decides calls in order, under one revision of the policies. Each gets its own result."""
        batch = {"requests": [self._request(call) for call in calls]}
        reply = read(replies.DecideBatchResponse, await self._connection.call("DecideBatch", batch))
        if len(reply.results) != len(calls):
            raise BadReply(f"{len(reply.results)} results for {len(calls)} calls")
        return [result.outcome() for result in reply.results]

    async def review(self, call: Call, *, wait: float = DEFAULT_WAIT) -> Decision:
        """Decides a call, and puts an ask before the reviewers until one of them answers.

        Gives the ask itself if it expires, or if `wait` seconds pass. A server that goes away
        meanwhile is waited for; one that is away at the start is an `Error`.
        """
        if not call.id:
            # With none, each decision would count as another call.
            call = replace(call, id=secrets.token_hex(16))
        request = self._request(call, review=True)
        decision = read(Decision, await self._connection.call("Decide", request))
        if call.dry_run:
            return decision
        give_up = asyncio.get_running_loop().time() + wait
        pause = pauses()
        while decision.verdict == "ask":
            try:
                async with asyncio.timeout_at(give_up):
                    state = await self._await_answer(decision)
                    if state == "expired":
                        break
                    if state == "unknown":
                        await asyncio.sleep(next(pause))
                # This also puts back an ask that the server has lost. It gets time of its own,
                # since to give up in the middle could spend an approval on nothing.
                async with asyncio.timeout_at(give_up + self._connection.deadline):
                    decision = await self._decide_again(call)
            except TimeoutError:
                break
        return decision

    async def run(self, call: Call, tool: Callable[[], Awaitable[T]], *, review: bool = False) -> T:
        """Runs `tool` if the call is allowed, and raises `NotAllowed` if it is not."""
        await self._require_allow(call, review)
        return await tool()

    async def resolve(self, decision_id: str, *, approved: bool, note: str = "") -> None:
        """Records a person's answer. An approval allows that call once; a rejection denies it."""
        answer = {"decisionId": decision_id, "approved": approved, "note": note}
        await self._change("Resolve", replies.Empty, answer)

    async def record_run(self, decision_id: str) -> None:
        """Records that an ask was approved at your own prompt, and that its call has run."""
        await self._change("RecordRun", replies.Empty, {"decisionId": decision_id})

    async def grant(
        self, grants: Iterable[tuple[str, str]], *, ttl: float | None = None
    ) -> Sequence[str]:
        """Grants `(tool, pattern)` pairs for `ttl` seconds or the session, and gives their ids."""
        fields = {
            "grants": [{"tool": tool, "pattern": pattern} for tool, pattern in grants],
            "ttl": None if ttl is None else f"{ttl:.9f}s",
        }
        return (await self._change("Grant", replies.GrantResponse, fields)).grant_ids

    async def grant_suggested(
        self, ask: Decision | Ask, *, narrow: bool = False, ttl: float | None = None
    ) -> Sequence[str]:
        """Grants what an ask suggests, if anything, and gives the grants' ids."""
        grants = [(it.tool, it.narrow_pattern if narrow else it.pattern) for it in ask.suggestions]
        return await self.grant(grants, ttl=ttl) if grants else ()

    async def grants(self) -> Sequence[ActiveGrant]:
        """The live grants, oldest first."""
        return (await self._command("ListGrants", replies.ListGrantsResponse)).grants

    async def revoke(self, grant_id: str) -> None:
        """Withdraws one grant."""
        await self._change("RevokeGrant", replies.Empty, {"grantId": grant_id})

    async def reset_turn(self) -> None:
        """Clears this agent's repeat counts, and keeps the grants."""
        await self._command("ResetTurn", replies.Empty, agent=self.options.get("agent", ""))

    async def end(self) -> None:
        """Has the server forget the session."""
        await self._command("EndSession", replies.Empty)

    async def _require_allow(self, call: Call, review: bool) -> None:
        if call.dry_run:
            raise ValueError("a dry run spends no approval and counts for no limit: use decide")
        decision = await (self.review(call) if review else self.decide(call))
        if not decision.allowed:
            raise NotAllowed(decision)

    async def _await_answer(self, ask: Decision) -> AskState:
        request = {**self._name(), "decisionId": ask.decision_id}
        reply = await self._insist("AwaitAnswer", request, deadline=LONG_POLL)
        return read(replies.AwaitAnswerResponse, reply).state

    async def _decide_again(self, call: Call) -> Decision:
        """One new decision, however long the server or its store is away."""
        request = self._request(call, review=True)
        pause = pauses()
        while True:
            decision = read(Decision, await self._insist("Decide", request))
            # Without its store the server cannot know that the call was held or rejected.
            if decision.verdict == "deny" or not decision.degraded:
                return decision
            await asyncio.sleep(next(pause))

    async def _insist(
        self, method: str, request: Mapping[str, object], deadline: float | None = None
    ) -> object:
        """Sends the very same request for as long as the server is away or has no room."""
        pause = pauses()
        while True:
            try:
                return await self._connection.call(method, request, deadline=deadline)
            except Error as error:
                is_full = isinstance(error, Refused) and error.code == "resource_exhausted"
                if not is_passing(error) and not is_full:
                    raise
            await asyncio.sleep(next(pause))

    async def _command(self, method: str, reply: type[T], **fields: object) -> T:
        return read(reply, await self._connection.call(method, self._name() | fields))

    async def _change(self, method: str, reply: type[T], fields: Mapping[str, object]) -> T:
        request = {**self._name(), "actor": self.options.get("actor", ""), **fields}
        return read(reply, await self._connection.call(method, request, idempotent=False))

    def _name(self) -> dict[str, Any]:
        return {"tenant": self.options.get("tenant", ""), "session": self.id}

    def _request(self, call: Call, *, review: bool = False) -> dict[str, object]:
        """A new decision. The server knows a resend by its `requestId`."""
        options = self.options
        text = call.input
        if not isinstance(text, str):
            text = json.dumps(dict(text), allow_nan=False, ensure_ascii=False)
        request = {
            **self._name(),
            "profile": options.get("profile", ""),
            "agent": options.get("agent", ""),
            "context": {
                "workspace": options.get("workspace", ""),
                "cwd": options.get("cwd", ""),
                "home": options.get("home", ""),
                "resolvedPaths": dict(options.get("resolved_paths", {})),
            },
            "mode": MODES[options.get("mode", "standard")],
            "headless": options.get("headless", False),
            "tool": call.tool,
            "inputJson": text,
            "callId": call.id,
            "turn": call.turn,
            "dryRun": call.dry_run,
            "explain": call.explain,
            "review": review,
            "requestId": secrets.token_hex(16),
        }
        if principal := options.get("principal"):
            request["principal"] = {
                "id": principal.id,
                "roles": list(principal.roles),
                "attributes": dict(principal.attributes),
            }
        return request
