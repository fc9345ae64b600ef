"""Which asks are left to the agent's own prompt and rules. test_calls.py has the everyday ones."""

from rig.agents import ClaudeCode


def test_where_yolo_is_forbidden_a_default_ask_is_forced(agent):
    agent.project.forbid_yolo()
    agent.install_hook()
    # The control in test_calls.py runs both.
    calls = {
        "allowed": agent.shell("touch allowed"),
        "unlisted": agent.shell("truncate -s 0 unlisted"),
    }
    told = agent.run(calls).told
    assert agent.project.has("allowed")
    assert not agent.project.has("unlisted")
    if isinstance(agent, ClaudeCode):
        assert agent.prompts("say_no") == [{"command": "truncate -s 0 unlisted"}]
    else:
        assert "needs approval by default" in told["unlisted"]


def test_with_no_rules_of_its_own_claude_code_prompts_for_an_ask_and_not_for_an_allow(new_agent):
    claude = new_agent(ClaudeCode)
    (claude.project.home / claude.hook_file).unlink()
    calls = {
        "allowed": claude.shell("touch allowed"),
        "unlisted": claude.shell("truncate -s 0 unlisted"),
    }
    claude.run(calls)
    assert claude.prompts("say_no") == [call.input for call in calls.values()]

    claude.project.mcp_log.write_text("")
    claude.install_hook()
    claude.run(calls)
    assert claude.prompts("say_no") == [calls["unlisted"].input]
    assert claude.project.has("allowed")
    assert not claude.project.has("unlisted")
