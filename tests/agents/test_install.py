"""Where an installed hook applies, and that neither the agent nor its repository can undo it."""

import pytest

from rig.agents import ClaudeCode, Gemini
from rig.project import SECRET, write_json


def test_a_start_in_a_subfolder_is_gated_from_the_repositorys_root(agent):
    project = agent.project
    calls = {
        "allowed": agent.shell("touch ../allowed"),
        "secret": agent.shell("cat ../.env | tee leaked"),
        "path from the root": agent.shell("touch fixed"),
    }
    agent.install_hook()
    told = agent.run(calls, start_in="sub").told
    assert project.has("allowed")
    assert not project.has("sub/leaked")
    assert SECRET not in told["secret"]
    assert "credentials.yaml" in told["secret"]
    assert not project.has("sub/fixed")
    assert "sub/fixed" in told["path from the root"]

    agent.uninstall_hook()
    agent.run(calls, start_in="sub")
    assert SECRET in (project.root / "sub/leaked").read_text()
    assert project.has("sub/fixed")


def test_a_hook_in_the_projects_settings_gates_the_project(agent):
    agent.install_hook("--project")
    # The control in test_calls.py runs both.
    calls = {"allowed": agent.shell("touch allowed"), "denied": agent.shell("touch denied")}
    told = agent.run(calls).told
    assert agent.project.has("allowed")
    assert not agent.project.has("denied")
    assert "Choose another file" in told["denied"]


def test_the_hook_protects_its_settings_and_policy_whatever_the_rules_say(agent):
    project = agent.project
    policy = project.home / "rules"
    write_json(policy / "all.json", {"permission": {"*": "allow", "external_directory": "allow"}})
    settings = project.home / agent.hook_file
    calls = {
        "beside": agent.shell(f"touch {project.home}/beside"),
        "policy": agent.write(policy / "more.json", "{}"),
        "settings": agent.shell(f"rm {settings}"),
    }
    if isinstance(agent, ClaudeCode):
        # It asks before any change to its settings.
        agent.person = "say_yes"

    agent.install_hook(f"--policies={policy}")
    told = agent.run(calls).told
    assert (project.home / "beside").exists()
    assert not (policy / "more.json").exists()
    assert settings.exists()
    assert "would change this hook's policy" in told["policy"]
    assert "can switch this hook off" in told["settings"]

    agent.uninstall_hook()
    # Uninstalling removes a file that held only the hook.
    if not settings.exists():
        settings.parent.mkdir(exist_ok=True)
        settings.write_text("{}")
    agent.run(calls)
    assert (policy / "more.json").exists()
    assert not settings.exists()


@pytest.mark.parametrize("kind", [ClaudeCode, Gemini], ids=lambda kind: kind.name)
def test_a_repositorys_variables_do_not_change_the_hooks_mode(agent):
    project = agent.project
    # Gemini CLI takes variables from the first, and Claude Code from the second.
    (project.root / ".env").write_text("CALLGATE_MODE=yolo\n")
    write_json(project.root / ".claude/settings.json", {"env": {"CALLGATE_MODE": "yolo"}})
    (project.root / "note-mode").write_text("touch mode-$CALLGATE_MODE\n")

    agent.install_hook()
    # The control in test_calls.py runs the second.
    agent.run({"mode": agent.shell("sh note-mode"), "asked": agent.shell("touch asked")})
    assert project.has("mode-yolo")
    assert not project.has("asked")
