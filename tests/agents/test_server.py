"""The hook with a server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.agents import ClaudeCode
from rig.project import write_json
from rig.server import Server, wait_for

# In a session that was not started, the second rule would hold every `touch sent*` for a person.
MARKS = [
    {"mark": "*", "when": {"file.read": "README.md"}, "as": "untrusted"},
    {
        "deny": "*",
        "when": {"file.write": "sent*", "session.marks": "untrusted"},
        "message": "Not after reading that.",
    },
]


@pytest.fixture
def server(agent):
    write_json(agent.project.policies / "marks.json", {"format": "callgate/1", "rules": MARKS})
    server = Server(agent.project)
    yield server
    server.stop()


def test_a_conversation_starts_its_session(agent, server):
    agent.install_hook(server.flag)
    calls = {
        "before": agent.shell("touch sent-before"),
        "subagent": agent.subagent({"mark": agent.shell("cat README.md")}),
        "after": agent.shell("touch sent-after"),
    }
    told = agent.run(calls).told
    assert agent.project.has("sent-before")
    assert not agent.project.has("sent-after")
    assert "Not after reading that" in told["after"]

    entries = server.stop_and_read_audit_log()
    started = {entry["session"] for entry in entries if entry["event"] == "session_start"}
    decided = {entry["session"] for entry in entries if entry["event"] == "decision"}
    assert len(decided) == 1
    assert started == decided


def test_a_dead_server_blocks_calls_but_not_the_conversation(agent, server):
    project = agent.project
    calls = {
        "command": agent.shell("touch allowed"),
        "file": agent.write(project.root / "allowed.txt", "Text."),
        "MCP": agent.echo("allowed"),
    }
    agent.install_hook(server.flag)
    server.stop()
    told = agent.run(calls).told
    assert not project.has("allowed")
    assert not project.has("allowed.txt")
    assert project.mcp_calls("echo") == []
    for name in calls:
        assert "callgate could not decide this call" in told[name]

    agent.uninstall_hook()
    agent.run(calls)
    assert project.has("allowed")
    assert project.has("allowed.txt")
    assert project.mcp_calls("echo") == [{"text": "allowed"}]


def test_an_agent_that_cannot_prompt_waits_for_the_inbox(agent, server):
    agent.install_hook(server.flag, "--wait=2m")
    calls = {
        "approved": agent.shell("touch asked-first"),
        "rejected": agent.shell("touch asked-second"),
    }
    with ThreadPoolExecutor() as background:
        conversation = background.submit(agent.run, calls)

        [first] = wait_for(server.inbox)
        assert "asked-first" in first["inputJson"]
        assert not agent.project.has("asked-first")
        server.answer(first, "approve")

        [second] = wait_for(server.inbox)
        server.answer(second, "reject", "--note=Not today.")
        told = conversation.result().told

    assert agent.project.has("asked-first")
    assert not agent.project.has("asked-second")
    assert "Not today" in told["rejected"]


@pytest.mark.parametrize("kind", [ClaudeCode], ids=lambda kind: kind.name)
@pytest.mark.parametrize("says_yes", [True, False])
def test_a_persons_yes_is_recorded(agent, server, says_yes):
    agent.person = "say_yes" if says_yes else "say_no"
    agent.install_hook(server.flag)
    agent.run({"allowed": agent.shell("touch allowed"), "asked": agent.shell("touch asked")})
    assert agent.prompts(agent.person) == [{"command": "touch asked"}]
    assert agent.project.has("asked") == says_yes

    entries = server.stop_and_read_audit_log()
    [ask] = [entry["id"] for entry in entries if entry.get("verdict") == "ask"]
    approved = [entry["id"] for entry in entries if entry.get("approved")]
    assert approved == ([ask] if says_yes else [])
