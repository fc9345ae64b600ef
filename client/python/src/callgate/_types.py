"""What is sent and received. Fields are named as in `proto/callgate/v1/decision.proto`."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Literal, NoReturn

Verdict = Literal["allow", "ask", "deny"]
Mode = Literal["standard", "yolo", "bypass"]
# "unspecified" stands for a value that is newer than this client.
Cause = Literal[
    "unspecified",
    "rule",
    "default",
    "guard",
    "grant",
    "mode",
    "repeat",
    "unreadable",
    "misspelt_rule",
    "approval",
    "headless",
    "rejected",
    "already_run",
    "unknown_past",
]
AskChange = Literal[
    "unspecified", "pending", "caught_up", "added", "approved", "rejected", "expired"
]
AskState = Literal["approved", "rejected", "expired", "unknown"]


@dataclass(frozen=True)
class Call:
    """One tool call."""

    tool: str
    input: Mapping[str, object] | str
    """A JSON object, or its text."""
    _: KW_ONLY
    id: str = ""
    """The model's name for the call. It then counts once, and runs once on an approval."""
    turn: str = ""
    """A new value clears the agent's repeat counts."""
    dry_run: bool = False
    """Leave the session unchanged."""
    explain: bool = False
    """Fill in `Decision.trace`."""


@dataclass(frozen=True)
class Principal:
    """The person for whom an agent acts."""

    id: str = ""
    roles: Sequence[str] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Rule:
    """Where a rule is written."""

    file: str = ""
    location: str = ""
    text: str = ""


@dataclass(frozen=True)
class Suggestion:
    """A grant to offer at a prompt, such as `git *` or the narrower `git status *`."""

    tool: str = ""
    pattern: str = ""
    narrow_pattern: str = ""


@dataclass(frozen=True)
class Step:
    """One action of a call, and what decided it."""

    verdict: Verdict
    action: str = ""
    subject: str = ""
    cause: Cause = "unspecified"
    rule: Rule | None = None


@dataclass(frozen=True)
class Shadow:
    """What the verdict would be if the shadow rules were in force."""

    verdict: Verdict
    rule: Rule | None = None
    reason: str = ""


@dataclass(frozen=True)
class Decision:
    """A verdict with its grounds."""

    verdict: Verdict
    cause: Cause = "unspecified"
    reason: str = ""
    """One sentence, fit for a person or a model."""
    rule: Rule | None = None
    messages: Sequence[str] = ()
    """Reminders for the model, from the matching rules."""
    suggestions: Sequence[Suggestion] = ()
    """Grants that together would allow the call."""
    decision_id: str = ""
    policy_revision: str = ""
    trace: Sequence[Step] = ()
    degraded: bool = False
    """The session store did not answer, so no grant, approval or mode lifted an ask."""
    shadow: Shadow | None = None
    deferrable: bool = False
    """The ask may be left to the agent's own prompt, rules and modes."""

    @property
    def allowed(self) -> bool:
        return self.verdict == "allow"

    def __bool__(self) -> NoReturn:
        # Otherwise `if session.decide(call):` would run a denied call.
        raise TypeError("a Decision is neither true nor false; test its `allowed`")


@dataclass(frozen=True)
class ActiveGrant:
    """A grant in force."""

    id: str = ""
    tool: str = ""
    pattern: str = ""
    actor: str = ""
    expire_time: datetime | None = None


@dataclass(frozen=True)
class Ask:
    """A call that waits for a reviewer. Its text is the caller's: escape it before you show it."""

    decision_id: str = ""
    session: str = ""
    tool: str = ""
    input_json: str = ""
    input_cut: bool = False
    input_masked: bool = False
    reason: str = ""
    cause: Cause = "unspecified"
    rule: Rule | None = None
    principal: Principal | None = None
    trace: Sequence[Step] = ()
    suggestions: Sequence[Suggestion] = ()
    create_time: datetime | None = None
    expire_time: datetime | None = None
    profile: str = ""
    agent: str = ""
    workspace: str = ""
    cwd: str = ""


@dataclass(frozen=True)
class AskEvent:
    """A change to the inbox. An ask that has left it has only `decision_id` and `session`."""

    change: AskChange = "unspecified"
    asks: Sequence[Ask] = ()
