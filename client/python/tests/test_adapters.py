"""What holds for every framework, against the real server."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from frameworks import PAUSED, LangChain, LangChainAsync, OpenAI, OpenAIStreamed
from support import eventually, in_background

from callgate import Call

both_ways = pytest.mark.parametrize("asks", ["inbox", "pause"])


@pytest.fixture(params=[OpenAI, OpenAIStreamed, LangChain, LangChainAsync])
def platform(request, server, session, tmp_path):
    def make(asks, *calls, **options):
        calls = [it if isinstance(it, tuple) else ("refund", {"amount": it}) for it in calls]
        return request.param(server.address, session.id, tmp_path, asks, calls, **options)

    return make


@pytest.fixture(scope="module")
def other_processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["callgate.openai_agents", "callgate.langchain"])
    with ProcessPoolExecutor(2, context) as pool:
        yield pool


@both_ways
def test_an_allowed_tool_runs_and_the_model_hears_why_another_did_not(platform, asks):
    agent = platform(asks, 5, 5000)
    allowed, denied = agent.start().split(" | ")
    assert (allowed, agent.refunds()) == ("refunded", [5])
    assert denied.startswith("Denied. ")
    assert "Finance makes these." in denied


@both_ways
def test_arguments_are_judged_as_the_tool_gets_them(platform, asks):
    agent = platform(asks, " 5 ", "5_000", ("refund", {}), "much")
    coerced, large, default, invalid = agent.start().split(" | ")
    assert (coerced, agent.refunds()) == ("refunded", [5])
    assert "Finance" in large
    assert "Finance" in default
    assert "arguments are invalid" in invalid


@both_ways
def test_nothing_runs_while_the_server_is_down(platform, server, asks):
    agent = platform(asks, 5)
    server.stop()
    with pytest.raises(Exception, match="cannot reach callgate"):
        agent.start()
    assert agent.refunds() == []


def test_a_new_message_of_the_user_starts_a_new_turn(platform):
    assert [platform("pause", 5, ids=ids).start(ids) for ids in "abc"] == ["refunded"] * 3
    again = [platform("pause", 5, ids=ids).start("c") for ids in "de"]
    assert again == ["refunded", PAUSED]
    assert platform("pause", 5, ids="e").resume(True) == "refunded"
    assert platform("pause", 5, ids="e").resume(True).startswith("Denied.")


def test_an_approval_in_the_inbox_is_one_run(platform, server):
    agent = platform("inbox", 500)
    runs = [in_background(agent.start) for _ in range(2)]
    server.next_ask()
    assert agent.refunds() == []
    server.approve_from_another_process()
    assert sorted(run.result(60)[:7] for run in runs) == ["Denied.", "refunde"]
    assert agent.start().startswith("Denied.")
    assert agent.refunds() == [500]


def test_an_ask_comes_back_to_the_inbox_of_a_restarted_server(platform, server):
    agent = platform("inbox", 500)
    run = in_background(agent.start)
    server.until_an_agent_waits()
    server.restart()
    server.approve_from_another_process()
    assert (run.result(60), agent.refunds()) == ("refunded", [500])


def test_the_model_hears_a_reviewers_note(platform, server, session):
    agent = platform("inbox", 500)
    run = in_background(agent.start)
    session.resolve(server.next_ask().decision_id, approved=False, note="Offer a voucher.")
    assert "Offer a voucher." in run.result(60)
    assert agent.refunds() == []


def test_a_paused_run_that_is_resumed_twice_runs_once(platform, session, other_processes):
    agent = platform("pause", 5, 500)
    assert (agent.start(), agent.refunds()) == (PAUSED, [5])
    told = other_processes.map(agent.resume, [True, True], timeout=120)
    assert sorted("Denied." in each for each in told) == [False, True]
    assert "Denied." in agent.resume(True)
    assert agent.refunds() == [5, 500]
    assert not session.grants()


def test_a_session_that_is_lost_between_two_resumes_runs_nothing_again(platform, server):
    agent = platform("pause", 500)
    assert (agent.start(), agent.resume(True)) == (PAUSED, "refunded")
    server.restart()
    assert "may have already run" in agent.resume(True)
    assert agent.refunds() == [500]


def test_a_call_whose_session_was_lost_in_its_pause_needs_a_new_approval(platform, server):
    agent = platform("pause", 500)
    assert agent.start() == PAUSED
    server.restart()
    assert "may have already run" in agent.resume(True)
    anew = platform("pause", 500, ids="anew")
    assert (anew.start(), anew.resume(True)) == (PAUSED, "refunded")
    assert agent.refunds() == [500]


def test_a_paused_call_that_asks_no_longer_runs_once(platform, session, other_processes):
    agent = platform("pause", ("bash", {"command": "make"}))
    assert agent.start() == PAUSED
    [grant] = session.grant([("bash", "*")])
    told = other_processes.map(agent.resume, [True, True], timeout=120)
    assert sorted(each[:7] for each in told) == ["Denied.", "ran"]
    session.revoke(grant)
    assert "already run" in agent.resume(True)
    assert agent.refunds() == [0]


def test_a_rejection_stands_though_the_call_asks_no_longer(platform, session):
    agent = platform("pause", ("bash", {"command": "make"}))
    assert agent.start() == PAUSED
    session.grant([("bash", "*")])
    assert agent.resume(False) not in (PAUSED, "ran")
    assert agent.refunds() == []


def test_an_approval_needs_the_server(platform, server):
    agent = platform("pause", 500)
    assert agent.start() == PAUSED
    server.stop()
    with pytest.raises(Exception, match="cannot reach callgate"):
        agent.resume(True)
    assert agent.refunds() == []


def test_an_approval_lifts_no_deny(platform, server, session):
    agent = platform("pause", 500)
    assert agent.start() == PAUSED
    rules = "format: callgate/1\nrules: [{deny: refund, message: Closed.}]"
    (server.folder / "policies/rules.yaml").write_text(rules)
    eventually(lambda: not session.decide(Call("refund", {"amount": 5}, dry_run=True)).allowed)
    assert "Closed." in agent.resume(True)
    assert agent.refunds() == []
