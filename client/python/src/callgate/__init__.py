"""A client for callgate that fails closed: no error and no unknown verdict becomes an allow.

The adapters are `callgate.openai_agents` and `callgate.langchain`.
"""

from ._client import AsyncClient, AsyncSession, SessionOptions
from ._connection import ClientOptions
from ._errors import BadReply, Error, NotAllowed, Refused, TimedOut, Unreachable
from ._sync import Client, Session
from ._types import (
    ActiveGrant,
    Ask,
    AskChange,
    AskEvent,
    Call,
    Cause,
    Decision,
    Mode,
    Principal,
    Rule,
    Shadow,
    Step,
    Suggestion,
    Verdict,
)

__all__ = [
    "ActiveGrant",
    "Ask",
    "AskChange",
    "AskEvent",
    "AsyncClient",
    "AsyncSession",
    "BadReply",
    "Call",
    "Cause",
    "Client",
    "ClientOptions",
    "Decision",
    "Error",
    "Mode",
    "NotAllowed",
    "Principal",
    "Refused",
    "Rule",
    "Session",
    "SessionOptions",
    "Shadow",
    "Step",
    "Suggestion",
    "TimedOut",
    "Unreachable",
    "Verdict",
]
