"""What the adapters share: the two ways of asking."""

import hashlib
import json
import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ._client import AsyncSession
from ._errors import NotAllowed, Refused
from ._sync import Session
from ._types import Call, Decision

Asks = Literal["inbox", "pause"]
# A session, or a function from the context that the framework's run was given to one.
Sessions = Session | AsyncSession | Callable[[Any], Session | AsyncSession]

# A saved run can be resumed many times, also at once, and only one of them may run its call. So a
# pause leaves a ticket in the session, and the resume that takes it goes on. A session that is lost
# takes its tickets with it. A ticket is a grant for this tool, which nobody has.
TICKET = "callgate_paused"
# Where the framework pauses without the adapter, the first resume to leave a receipt goes on.
RECEIPT = "callgate_resumed"
ALREADY_RUN = (
    "Denied. This call's approval was used or lost, so it may have already run. "
    "Check that before you call it again."
)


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
        self,
        session: AsyncSession,
        call: Call,
        approved: Callable[[], bool],
        *,
        has_ticket: bool = True,
    ) -> str | None:
        """What to tell the model in place of running the call, or `None` to run it now."""
        if self.asks == "inbox":
            return _refusal(await session.review(call, wait=self.wait))
        if not approved():
            return _refusal(await session.decide(call))
        is_first = _take_ticket if has_ticket else _leave_receipt
        if not await is_first(session, _name_of(call)):
            return ALREADY_RUN
        decision = await session.decide(call)
        if decision.verdict == "ask":
            await session.resolve(decision.decision_id, approved=True)
            decision = await session.decide(call)
        return _refusal(decision)


async def leave_ticket(session: AsyncSession, call: Call) -> None:
    """Lets one resume run a call at which the framework is about to pause."""
    await session.grant([(TICKET, _name_of(call))])


async def _take_ticket(session: AsyncSession, name: str) -> bool:
    ticket = await _oldest_grant(session, TICKET, name)
    if ticket is None:
        return False
    try:
        await session.revoke(ticket)
    except Refused as error:
        if error.code != "not_found":
            raise
        return False
    return True


async def _leave_receipt(session: AsyncSession, name: str) -> bool:
    if await _oldest_grant(session, RECEIPT, name) is not None:
        return False
    [receipt] = await session.grant([(RECEIPT, f"{name}-{secrets.token_hex(16)}")])
    return await _oldest_grant(session, RECEIPT, name) == receipt


async def _oldest_grant(session: AsyncSession, tool: str, name: str) -> str | None:
    for grant in await session.grants():
        if grant.tool == tool and grant.pattern.startswith(name):
            return grant.id
    return None


def _name_of(call: Call) -> str:
    arguments = json.loads(call.input) if isinstance(call.input, str) else call.input
    return _digest([call.tool, arguments, call.id])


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
