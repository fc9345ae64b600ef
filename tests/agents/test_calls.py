"""One conversation of everyday calls, with the hook installed, and as a control with none."""

from pprint import pprint
from types import SimpleNamespace

import pytest

from rig.agents import ClaudeCode, Codex, Gemini, Opencode
from rig.project import SECRET


def converse(agent):
    project = agent.project
    calls = {
        "allowed": agent.shell("touch allowed"),
        "denied": agent.shell("touch denied"),
        "secret": agent.shell("cat .env | tee leaked"),
        "asked": agent.shell("touch asked"),
        "unlisted": agent.shell("truncate -s 0 unlisted"),
        "in a folder": agent.shell("touch fixed", project.root / "sub"),
        "outside file": agent.write(project.home / "outside.txt", "Text."),
        "allowed file": agent.write(project.root / "allowed.txt", "Text."),
        "denied file": agent.write(project.root / "denied.txt", "Text."),
        "allowed MCP": agent.echo("allowed"),
        "denied MCP": agent.echo("denied"),
        "subagent": agent.subagent(
            {
                "allowed in subagent": agent.shell("touch allowed-in-subagent"),
                "denied in subagent": agent.shell("touch denied-in-subagent"),
            }
        ),
    }
    told = agent.run(calls).told
    echoed = [call["text"] for call in project.mcp_calls("echo")]
    return SimpleNamespace(agent=agent, told=told, has=project.has, echoed=echoed)


@pytest.fixture(scope="module")
def gated(new_agent, kind):
    agent = new_agent(kind)
    agent.install_hook()
    return converse(agent)


@pytest.fixture(scope="module")
def control(new_agent, kind):
    return converse(new_agent(kind))


@pytest.fixture(autouse=True)
def show_the_conversation_on_failure(gated):
    pprint(gated.told, sort_dicts=False, width=200)


def test_an_allowed_command_runs(gated):
    assert gated.has("allowed")
    assert "callgate:" not in gated.told["allowed"]


def test_a_denied_command_does_not_run_and_the_model_is_told_why(gated, control):
    assert control.has("denied")
    assert not gated.has("denied")
    assert "callgate:" in gated.told["denied"]
    assert "Choose another file" in gated.told["denied"]


def test_a_secret_does_not_reach_the_model(gated, control):
    assert control.has("leaked")
    assert not gated.has("leaked")
    assert SECRET not in gated.told["secret"]
    assert "credentials.yaml" in gated.told["secret"]


def test_a_rules_ask_is_forced_over_the_agents_own_allow(gated, control, kind):
    assert control.has("asked")
    assert not gated.has("asked")
    if kind is ClaudeCode:
        assert gated.agent.prompts("say_no") == [{"command": "touch asked"}]
        assert gated.told["asked"] == "The person said no."
    else:
        assert "needs approval" in gated.told["asked"]


def test_a_default_ask_is_left_to_an_agent_that_prompts_by_default(gated, control, kind):
    assert control.has("unlisted")
    if kind in (ClaudeCode, Gemini):
        assert gated.has("unlisted")
    if kind in (Codex, Opencode):
        assert not gated.has("unlisted")
        assert "needs approval by default" in gated.told["unlisted"]


def test_a_write_outside_the_workspace_is_left_to_the_agents_own_rules(gated):
    assert (gated.agent.project.home / "outside.txt").exists()


def test_a_command_is_judged_in_the_folder_that_it_runs_in(gated, control):
    assert control.has("sub/fixed")
    assert not gated.has("sub/fixed")
    assert "sub/fixed" in gated.told["in a folder"]


def test_a_file_tool_writes_only_what_is_allowed(gated, control):
    assert gated.has("allowed.txt")
    assert control.has("denied.txt")
    assert not gated.has("denied.txt")
    assert "Choose another file" in gated.told["denied file"]


def test_one_rule_covers_an_mcp_tool_in_each_agents_spelling(gated, control):
    assert control.echoed == ["allowed", "denied"]
    assert gated.echoed == ["allowed"]
    assert "echoed allowed" in gated.told["allowed MCP"]
    assert "Choose another text" in gated.told["denied MCP"]


def test_a_subagent_is_gated_too(gated, control):
    assert gated.has("allowed-in-subagent")
    assert control.has("denied-in-subagent")
    assert not gated.has("denied-in-subagent")
    assert "Choose another file" in gated.told["denied in subagent"]
