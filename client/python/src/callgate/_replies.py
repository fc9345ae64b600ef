"""Reads protobuf's JSON into dataclasses, by their annotations."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import datetime
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

from ._errors import BadReply, Refused
from ._types import ActiveGrant, Ask, AskChange, AskState, Cause, Decision, Verdict

T = TypeVar("T")

ENUM_PREFIXES: dict[object, str] = {
    Verdict: "VERDICT_",
    Cause: "CAUSE_",
    AskChange: "ASK_CHANGE_",
    AskState: "ASK_STATE_",
}

# A batch gives a status by its number.
CODES = (
    "ok",
    "canceled",
    "unknown",
    "invalid_argument",
    "deadline_exceeded",
    "not_found",
    "already_exists",
    "permission_denied",
    "resource_exhausted",
    "failed_precondition",
    "aborted",
    "out_of_range",
    "unimplemented",
    "internal",
    "unavailable",
    "data_loss",
    "unauthenticated",
)


@dataclasses.dataclass
class Empty:
    pass


@dataclasses.dataclass
class BatchError:
    code: int = 0
    message: str = ""


@dataclasses.dataclass
class BatchResult:
    decision: Decision | None = None
    error: BatchError | None = None

    def outcome(self) -> Decision | Refused:
        if self.error is not None:
            code = CODES[self.error.code] if 0 < self.error.code < len(CODES) else "unknown"
            return Refused(code, self.error.message)
        if self.decision is None:
            raise BadReply("an item of the batch has no result")
        return self.decision


@dataclasses.dataclass
class DecideBatchResponse:
    results: Sequence[BatchResult] = ()


@dataclasses.dataclass
class GrantResponse:
    grant_ids: Sequence[str] = ()


@dataclasses.dataclass
class ListGrantsResponse:
    grants: Sequence[ActiveGrant] = ()


@dataclasses.dataclass
class ListAsksResponse:
    asks: Sequence[Ask] = ()
    next_page_token: str = ""


@dataclasses.dataclass
class AwaitAnswerResponse:
    state: AskState


def read(kind: type[T], reply: object) -> T:
    """Fields that are newer than this client are passed over."""
    try:
        return cast(T, _value(kind, reply))
    except ValueError as error:
        raise BadReply(f"the server's reply makes no sense: {error}") from None


def _value(kind: Any, value: object) -> object:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _value(parts[0], value)
    if kind in ENUM_PREFIXES:
        return _enum(kind, value)
    if origin is Sequence and isinstance(value, list):
        return tuple(_value(parts[0], item) for item in value)
    if origin is Mapping and isinstance(value, dict):
        return {key: _value(parts[1], item) for key, item in value.items()}
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return _message(kind, value)
    if kind is datetime and isinstance(value, str):
        return datetime.fromisoformat(value)
    if type(value) is kind:
        return value
    raise ValueError(f"{value!r:.80} is no {kind.__name__}")


def _enum(kind: object, value: object) -> str:
    names: tuple[str, ...] = get_args(kind)
    for name in names:
        if value == ENUM_PREFIXES[kind] + name.upper():
            return name
    if "unspecified" in names:
        return "unspecified"
    raise ValueError(f"{value!r:.80} is none of {', '.join(names)}")


def _message(kind: Any, message: dict[str, object]) -> object:
    values = {}
    for field in dataclasses.fields(kind):
        first, *rest = field.name.split("_")
        value = message.get(first + "".join(word.title() for word in rest))
        if value is not None:
            values[field.name] = _value(field.type, value)
        elif field.default is field.default_factory is dataclasses.MISSING:
            raise ValueError(f"it has no {field.name}")
    return kind(**values)
