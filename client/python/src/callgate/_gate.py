"""What the adapters share: the two ways of asking."""

import hashlib
import json
import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ._client import AsyncSession
from ._errors import NotAllowed
from ._sync import Session
from ._types import Call, Decision

Asks = Literal["inbox", "pause"]
# A session, or a function from the context that the framework's run was given to one.
Sessions = Session | AsyncSession | Callable[[Any], Session | AsyncSession]

# The server remembers a run only if it spent an approval. A resumed call that asks no longer has
# none to spend, so it leaves a receipt in the session: a grant for this tool, which nobody has.
RECEIPT = "callgate_resumed"
ALREADY_RUN = "Denied. This call was approved once and has already run."


@dataclass(frozen=True)
class Gate:
    sessions: Sessions
    asks: Asks
    wait: float
    ungated: frozenset[str]

    @staticmethod
    def of(sessions: Sessions, asks: Asks, wait: float, ungated: Collection[str]) -> "Gate":
        if asks not in ("inbox", "pause"):
            raise ValueError(f"asks is 'inbox' or 'pause', not {asks!r}")
        if isinstance(ungated, str):
            raise TypeError("ungated is a list of names, not one string")
        return Gate(sessions, asks, wait, frozenset(ungated))

    def session(self, context: object, agent: str) -> AsyncSession:
        """Each agent has its own turn, so that a subagent clears no other's repeat counts."""
        session = self.sessions(context) if callable(self.sessions) else self.sessions
        if isinstance(session, Session):
            session = session.as_async
        if not session.id:
            raise ValueError("an adapter needs a session with an id, for approvals to be kept in")
        names = [session.options.get("agent", ""), agent]
        return session.replace(agent="/".join(name for name in names if name))

    def refuse_unless_ungated(self, name: str) -> None:
        if name not in self.ungated:
            raise TypeError(
                f"callgate cannot stand before the tool {name!r}. Make it a function tool, or "
                f"let it run undecided with ungated=[{name!r}]."
            )

    async def question(self, session: AsyncSession, call: Call) -> str | None:
        """Why the framework should pause at this call, if it should. It spends nothing."""
        decision = await session.decide(replace(call, dry_run=True))
        return decision.reason if decision.verdict == "ask" else None

    async def refusal(
        self, session: AsyncSession, call: Call, approved: Callable[[], bool]
    ) -> str | None:
        """What to tell the model in place of running the call, or `None` to run it now."""
        if self.asks == "inbox":
            decision = await session.review(call, wait=self.wait)
        elif approved():
            return await _refusal_on_resuming(session, call)
        else:
            decision = await session.decide(call)
        return _refusal(decision)


async def _refusal_on_resuming(session: AsyncSession, call: Call) -> str | None:
    """A saved run can be resumed many times, also at once. Only one of them may run the call."""
    arguments = json.loads(call.input) if isinstance(call.input, str) else call.input
    name = _digest([call.tool, arguments, call.id])
    if await _first_receipt(session, name) is not None:
        return ALREADY_RUN
    decision = await session.decide(call)
    if decision.verdict == "ask":
        await session.resolve(decision.decision_id, approved=True)
        decision = await session.decide(call)
    if not decision.allowed or decision.cause == "approval":
        return _refusal(decision)
    [receipt] = await session.grant([(RECEIPT, f"{name}-{secrets.token_hex(16)}")])
    return None if await _first_receipt(session, name) == receipt else ALREADY_RUN


async def _first_receipt(session: AsyncSession, name: str) -> str | None:
    for grant in await session.grants():
        if grant.tool == RECEIPT and grant.pattern.startswith(name):
            return grant.id
    return None


def _refusal(decision: Decision) -> str | None:
    return None if decision.allowed else str(NotAllowed(decision))


def turn_of(user_messages: Sequence[object]) -> str:
    """Names a turn by what the user has said, so that a resumed run is in the same one."""
    return _digest([len(user_messages), user_messages[-1:]])


def _digest(value: object) -> str:
    text = json.dumps(value, default=str, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def invalid_arguments(error: ValueError) -> str:
    return f"Not run, since the arguments are invalid: {error}"
