"""What the adapters share: the two ways of asking."""

import hashlib
import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ._client import AsyncSession
from ._errors import NotAllowed
from ._sync import Session
from ._types import Call

Asks = Literal["inbox", "pause"]
# A session, or a function from the context that the framework's run was given to one.
Sessions = Session | AsyncSession | Callable[[Any], Session | AsyncSession]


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
        else:
            decision = await session.decide(call)
            if decision.verdict == "ask" and approved():
                # A saved run can be resumed twice. The server lets one of them spend this.
                await session.resolve(decision.decision_id, approved=True)
                decision = await session.decide(call)
        return None if decision.allowed else str(NotAllowed(decision))


def turn_of(user_messages: Sequence[object]) -> str:
    """Names a turn by what the user has said, so that a resumed run is in the same one."""
    said = json.dumps([len(user_messages), user_messages[-1:]], default=str, sort_keys=True)
    return hashlib.sha256(said.encode()).hexdigest()[:32]


def invalid_arguments(error: ValueError) -> str:
    return f"Not run, since the arguments are invalid: {error}"
