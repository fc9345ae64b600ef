"""The client against the real server."""

import asyncio
import inspect
import subprocess
from datetime import UTC, datetime

import pytest
from support import callgate, eventually, in_background

from callgate import (
    AsyncClient,
    AsyncSession,
    Call,
    Client,
    NotAllowed,
    Principal,
    Refused,
    Session,
    Unreachable,
)

SMALL, LARGE = Call("refund", {"amount": 5}), Call("refund", {"amount": 500}, id="large")


def test_only_an_allow_runs_the_tool(session):
    assert session.run(SMALL, lambda: "ran") == "ran"
    with pytest.raises(NotAllowed, match="nobody approved"):
        session.run(LARGE, pytest.fail)
    with pytest.raises(NotAllowed, match="Ask the owner") as denied:
        session.run(Call("wipe", "{}"), pytest.fail)
    assert denied.value.decision.rule.file == "rules.yaml"
    with pytest.raises(TypeError, match="allowed"):
        bool(denied.value.decision)
    with pytest.raises(ValueError, match="dry run"):
        session.run(Call("refund", {"amount": 5}, dry_run=True), pytest.fail)


def test_an_async_client_outlives_its_event_loop(server):
    client = AsyncClient(server.address)

    async def run():
        session = await client.start_session()
        with pytest.raises(NotAllowed):
            await session.run(LARGE, pytest.fail)
        return await session.run(SMALL, lambda: asyncio.sleep(0, "ran"))

    assert [asyncio.run(run()), asyncio.run(run())] == ["ran", "ran"]


@pytest.mark.parametrize(("blocking", "awaited"), [(Client, AsyncClient), (Session, AsyncSession)])
def test_both_forms_have_the_same_methods(blocking, awaited):
    def methods(kind):
        found = inspect.getmembers(kind, inspect.isfunction)
        return {
            name: [(it.name, it.default) for it in inspect.signature(method).parameters.values()]
            for name, method in found
            if not name.startswith("_")
        }

    assert methods(blocking) == methods(awaited)


def test_rules_see_the_principal(session):
    huge = Call("refund", {"amount": 5000})
    assert session.replace(principal=Principal("u1", ["clerk"])).decide(huge).verdict == "deny"
    assert session.replace(principal=Principal("u2", ["manager"])).decide(huge).verdict == "ask"


def test_only_a_new_session_is_started(server, client, session):
    lookup = Call("lookup", {})
    assert session.decide(lookup).allowed
    assert client.session("another").decide(lookup).cause == "unknown_past"
    server.restart()
    assert session.decide(lookup).cause == "unknown_past"


def test_grants(session):
    make = Call("bash", {"command": "git status"}, dry_run=True)
    [grant_id] = session.replace(actor="ops").grant_suggested(session.decide(make), ttl=60.5)
    [grant] = session.grants()
    assert (grant.id, grant.pattern, grant.actor) == (grant_id, "git *", "ops")
    assert grant.expire_time > datetime.now(UTC)
    assert session.decide(make).cause == "grant"
    session.revoke(grant_id)
    session.grant_suggested(session.decide(make), narrow=True)
    assert [grant.pattern for grant in session.grants()] == ["git status *"]
    session.end()
    assert session.decide(make).verdict == "ask"


def test_each_decision_counts_until_the_turn_is_reset(session):
    assert [session.decide(SMALL).verdict for _ in range(3)] == ["allow", "allow", "ask"]
    session.reset_turn()
    assert session.decide(SMALL).allowed


def test_each_call_of_a_batch_has_its_own_result(session):
    small, broken, large = session.decide_batch([SMALL, Call("refund", "{"), LARGE])
    assert (small.verdict, broken.code, large.verdict) == ("allow", "invalid_argument", "ask")


def test_a_reviewer_watches_and_rejects(client, session):
    events = client.watch_asks()
    eventually(lambda: next(events).change == "caught_up")
    waiting = in_background(lambda: session.replace(principal=Principal("u1")).review(LARGE))
    added = next(events)
    [ask] = added.asks
    assert (added.change, ask.tool, ask.principal.id) == ("added", "refund", "u1")
    assert client.asks() == [ask]
    client.session(ask.session).resolve(ask.decision_id, approved=False, note="Too much.")
    assert next(events).change == "rejected"
    assert waiting.result(60).cause == "rejected"
    assert "Too much." in waiting.result().reason


def test_a_watch_ends_with_an_error(server, client):
    events = client.watch_asks()
    next(events)
    server.stop()
    with pytest.raises(Unreachable):
        list(events)


def test_many_waiting_agents_hold_up_no_other(server):
    async def main():
        async with AsyncClient(server.address, deadline=60) as client:
            session = await client.start_session()
            calls = [Call("refund", {"amount": 200 + n}, id=str(n)) for n in range(110)]
            waiting = asyncio.gather(*map(session.review, calls))
            while len(asks := await client.asks()) < len(calls):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            for ask in asks:
                await session.resolve(ask.decision_id, approved=True)
            return {decision.cause for decision in await waiting}

    assert asyncio.run(main()) == {"approval"}


def test_an_agent_that_finds_no_room_to_wait_still_gets_its_answer(serve):
    address = serve("--max-waiters", "1").address

    async def main():
        async with AsyncClient(address, deadline=60) as client:
            session = await client.start_session()
            calls = [Call("refund", {"amount": amount}) for amount in (200, 300)]
            waiting = asyncio.gather(*map(session.review, calls))
            while len(asks := await client.asks()) < len(calls):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            await asyncio.sleep(0.5)  # For both to try waiting.
            for ask in asks:
                await session.resolve(ask.decision_id, approved=True)
            return [decision.cause for decision in await waiting]

    assert asyncio.run(main()) == ["approval", "approval"]


def test_an_unanswered_ask_stays_an_ask(serve, session):
    assert session.review(LARGE, wait=0.1).verdict == "ask"
    with Client(serve("--ask-ttl", "1s").address) as client:
        assert (
            in_background(lambda: client.start_session().review(LARGE)).result(60).verdict == "ask"
        )


def test_keys(serve, tmp_path):
    keys = tmp_path / "keys.yaml"
    key = callgate("keygen", "agent", "--keys", keys, "--all-tenants")
    address = serve("--keys", keys).address
    client = Client(address, key=f"{key}\n")
    assert client.start_session().decide(SMALL).allowed
    for refused, code in [
        (Client(address).start_session, "unauthenticated"),
        (client.asks, "permission_denied"),
        (lambda: next(client.watch_asks()), "permission_denied"),
    ]:
        with pytest.raises(Refused) as error:
            refused()
        assert error.value.code == code


def test_mutual_tls(serve, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    openssl = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    openssl += " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:false"
    subprocess.run([*openssl.split(), "-out", cert, "-keyout", key], check=True)
    address = serve("--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert).address
    assert Client(address, ca_cert=cert, client_cert=(cert, key)).session("").decide(SMALL).allowed
    for half in [{"ca_cert": cert}, {"client_cert": (cert, key)}]:
        with pytest.raises(Unreachable):
            Client(address, retries=0, **half).session("").decide(SMALL)


def test_a_unix_socket(serve, tmp_path_factory):
    address = f"unix:{tmp_path_factory.mktemp('s')}/socket"
    serve(listen=address)
    assert Client(address).start_session().decide(SMALL).allowed
