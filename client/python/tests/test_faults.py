"""What the real server never does, and what a user may get wrong."""

import pytest
from support import StandIn

from callgate import BadReply, Call, Client, Principal, Refused, TimedOut, Unreachable
from callgate._connection import _url

CALL = Call("refund", {"amount": 5})
ALLOW, ASK = {"verdict": "VERDICT_ALLOW"}, {"verdict": "VERDICT_ASK", "decisionId": "d1"}
UNAVAILABLE = (503, {"code": "unavailable", "message": "down"}, {})


def session_of(server, **options):
    return Client(server.address, **options).session("s")


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"<html>",
        b"[" * 100_000,
        None,
        [ALLOW],
        {},
        {"verdict": "VERDICT_UNSPECIFIED"},
        {"verdict": "VERDICT_ALLOW_LATER"},
        {"verdict": "allow"},
        {"verdict": 4},
        {"verdict": True},
        {**ALLOW, "reason": 5},
        {**ALLOW, "messages": "text"},
        (500, ALLOW, {}),
        (202, ALLOW, {}),
    ],
    ids=lambda reply: repr(reply)[:40],
)
def test_a_malformed_reply_is_no_allow(reply):
    with StandIn(reply) as server, pytest.raises(BadReply):
        session_of(server).run(CALL, pytest.fail)


def test_what_is_newer_than_the_client_is_passed_over():
    with StandIn({**ALLOW, "cause": "CAUSE_NEW", "new": 1}) as server:
        decision = session_of(server).decide(CALL)
    assert (decision.verdict, decision.cause) == ("allow", "unspecified")


@pytest.mark.parametrize("results", [[], [{}], [{"decision": ALLOW}] * 2])
def test_a_batch_needs_one_result_for_each_call(results):
    with StandIn({"results": results}) as server, pytest.raises(BadReply):
        session_of(server).decide_batch([CALL])


def test_no_redirect_or_proxy_gets_the_key(monkeypatch):
    with StandIn(ALLOW) as other:
        monkeypatch.setenv("http_proxy", f"http://{other.address}")
        monkeypatch.setenv("no_proxy", "")
        redirect = (307, b"", {"location": f"http://{other.address}/"})
        with StandIn(redirect) as server, pytest.raises(BadReply, match="307"):
            session_of(server, key="secret").run(CALL, pytest.fail)
        assert other.requests == []


def test_a_resend_keeps_its_request_id_and_a_new_decision_does_not():
    with StandIn(UNAVAILABLE, StandIn.HANG_UP, (502, b"", {}), ALLOW, ALLOW) as server:
        session = session_of(server)
        assert session.decide(CALL).allowed
        assert session.decide(CALL).allowed
    *resent, new = [request["requestId"] for _, request in server.requests]
    assert resent == [resent[0]] * 4
    assert new != resent[0]


def test_retries_and_the_deadline_run_out():
    with StandIn(UNAVAILABLE, UNAVAILABLE, ALLOW) as server, pytest.raises(Refused, match="down"):
        session_of(server, retries=1).run(CALL, pytest.fail)
    with StandIn(StandIn.HANG) as server, pytest.raises(TimedOut):
        session_of(server, deadline=0.1).run(CALL, pytest.fail)


def test_a_change_that_may_have_arrived_is_not_sent_again():
    with StandIn(UNAVAILABLE, StandIn.HANG_UP, {}) as server, pytest.raises(Unreachable):
        session_of(server).revoke("g1")
    assert len(server.requests) == 2


def test_an_approval_whose_reply_is_lost_is_claimed_under_the_same_request_id():
    replies = [ASK, UNAVAILABLE, {"state": "ASK_STATE_APPROVED"}, StandIn.HANG_UP, ALLOW]
    with StandIn(*replies) as server:
        assert session_of(server, retries=0).review(CALL).allowed
    first, lost, resent = [it["requestId"] for name, it in server.requests if name == "Decide"]
    assert first != lost == resent


def test_only_a_decision_allows_an_approved_call():
    with StandIn(ASK, {"state": "ASK_STATE_APPROVED"}, {"verdict": "VERDICT_DENY"}) as server:
        assert session_of(server).review(CALL).verdict == "deny"
    with StandIn(ASK, {"state": "ASK_STATE_NEW"}) as server, pytest.raises(BadReply):
        session_of(server).review(CALL)


def test_a_wait_goes_on_past_a_degraded_allow():
    degraded = {**ALLOW, "degraded": True}
    replies = [ASK, {"state": "ASK_STATE_REJECTED"}, degraded, {"verdict": "VERDICT_DENY"}]
    with StandIn(*replies) as server:
        assert session_of(server).review(CALL).verdict == "deny"


def test_a_call_with_no_id_is_given_one_for_its_wait():
    with StandIn(ASK, {"state": "ASK_STATE_APPROVED"}, ALLOW) as server:
        session_of(server).review(CALL)
    first, again = [it["callId"] for name, it in server.requests if name == "Decide"]
    assert first == again != ""


def test_every_page_of_asks_is_read():
    pages = [{"asks": [{"tool": "a"}], "nextPageToken": "next"}, {"asks": [{"tool": "b"}]}]
    with StandIn(*pages) as server:
        assert [ask.tool for ask in Client(server.address).asks()] == ["a", "b"]
    assert server.requests[1][1]["pageToken"] == "next"


def test_a_bare_address_gets_tls_when_a_key_would_leave_the_machine():
    assert _url("gate.example:50051", {"key": "k"}) == "https://gate.example:50051"
    assert _url("gate.example:80", {"key": "k"}) == "https://gate.example:80"
    assert _url("http://gate.example:50051/", {"key": "k"}) == "http://gate.example:50051"
    assert _url("[::1]:50051", {"key": "k"}) == "http://[::1]:50051"
    assert _url("gate.example:50051", {}) == "http://gate.example:50051"


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda: Client(""), "address"),
        (lambda: Client("ftp://localhost"), "address"),
        (lambda: Client("localhost:port"), "address"),
        (lambda: Client("http://me:secret@localhost"), "password"),
        (lambda: Client("http://me:secret@localhost:port"), "password"),
        (lambda: Client("http://localhost?key=secret"), "address"),
        (lambda: Client("localhost:1", key="secret\nx: y"), "key"),
        (lambda: Client("http://localhost:1", ca_cert="ca.pem"), "https"),
        (lambda: Client("localhost:1", kye="secret"), "kye"),
        (lambda: Client("localhost:1").session("s", profil="strict"), "profil"),
        (lambda: Client("localhost:1").session("s", mode="safe"), "mode"),
        (lambda: Client("localhost:1").session("s", principal=Principal("u", "admin")), "roles"),
    ],
)
def test_a_mistake_is_named(mistake, named):
    with pytest.raises((TypeError, ValueError), match=named) as error:
        mistake()
    assert "secret" not in str(error.value)
