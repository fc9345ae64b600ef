"""The hand-written types and requests, against the .proto."""

import dataclasses
import json
import re
import struct
from datetime import datetime
from typing import get_args

from support import REPOSITORY, StandIn

from callgate import Call, Client, Principal, _replies
from callgate._client import MODES

PROTO = re.sub(r"//.*", "", (REPOSITORY / "proto/callgate/v1/decision.proto").read_text())
BLOCKS = dict(re.findall(r"(?ms)^(?:message|enum) (\w+) \{(\}|.*?^\})", PROTO))
TIME = "2030-01-02T03:04:05.123456789Z"
# Looking at the disk is the Rust client's alone, and the server's page size is good enough.
UNUSED = {"can_look", "seen", "looks", "page_size"}


def fields(message):
    found = re.findall(r"(repeated )?(map<.*>|[\w.]+) (\w+) = \d+;", BLOCKS[message])
    return [(name, kind, bool(repeated)) for repeated, kind, name in found if name not in UNUSED]


def values(enum):
    return re.findall(r"(?m)^ *([A-Z_]+) = \d+;", BLOCKS[enum])


def camel(name):
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def sample(kind):
    """A value with every field set: as the server would send it, and as it should be read."""
    plain = {"string": "x", "bool": True, "map<string, string>": {"k": "v"}}
    if kind in plain:
        return plain[kind], plain[kind]
    if kind == "google.protobuf.Timestamp":
        return TIME, datetime.fromisoformat(TIME)
    if values(kind):
        prefix = values(kind)[0].removesuffix("UNSPECIFIED")
        return values(kind)[-1], values(kind)[-1].removeprefix(prefix).lower()
    sent, read = {}, {}
    for name, field_kind, repeated in fields(kind):
        one_sent, one_read = sample(field_kind)
        sent[camel(name)] = [one_sent] if repeated else one_sent
        read[name] = (one_read,) if repeated else one_read
    return sent, read


def assert_fills(kind, sent):
    if kind not in BLOCKS:
        json_types = {"bool": bool, "map<string, string>": dict}
        assert type(sent) is json_types.get(kind, str), kind
    elif values(kind):
        assert sent in values(kind)
    else:
        assert sent.keys() == {camel(name) for name, _, _ in fields(kind)}, kind
        for name, field_kind, repeated in fields(kind):
            value = sent[camel(name)]
            assert isinstance(value, list) == repeated, name
            assert_fills(field_kind, value[0] if repeated else value)


def test_enums_have_every_value():
    for kind, prefix in _replies.ENUM_PREFIXES.items():
        known = {prefix + name.upper() for name in (*get_args(kind), "unspecified")}
        assert known == set(values(prefix.title().replace("_", "")))
    assert set(MODES.values()) == set(values("Mode"))


def test_every_rpc_is_sent_and_read_with_every_field():
    decision, read_decision = sample("DecideResponse")
    ask, read_ask = sample("Ask")
    grant, read_grant = sample("ActiveGrant")
    event, read_event = sample("WatchAsksResponse")
    event = json.dumps(event).encode()
    replies = [
        {},
        decision,
        {"results": [{"decision": decision}]},
        {"asks": [ask]},
        struct.pack(">BI", 0, len(event)) + event,
        {"grants": [grant]},
        sample("GrantResponse")[0],
        {"verdict": "VERDICT_ASK"},
        {"state": "ASK_STATE_EXPIRED"},
        *[{}] * 5,
    ]
    with StandIn(*replies) as server:
        client, call = Client(server.address), Call("tool", {})
        session = client.start_session(principal=Principal("u", ["role"]))
        assert dataclasses.asdict(session.decide(call)) == read_decision
        assert dataclasses.asdict(session.decide_batch([call])[0]) == read_decision
        assert dataclasses.asdict(client.asks()[0]) == read_ask
        assert dataclasses.asdict(next(client.watch_asks())) == read_event
        assert dataclasses.asdict(session.grants()[0]) == read_grant
        assert session.grant([("tool", "*")], ttl=1) == ("x",)
        session.review(call)
        session.resolve("d", approved=True)
        session.record_run("d")
        session.revoke("g")
        session.reset_turn()
        session.end()
    rpcs = set(re.findall(r"rpc (\w+)", PROTO)) - {"DescribeCaller"}  # The console's sign-in.
    assert {method for method, _ in server.requests} == rpcs
    for method, request in server.requests:
        assert_fills(f"{method}Request", request)
