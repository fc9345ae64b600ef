"""Under the `coding` starter, the tools and files that an agent keeps for itself work unasked."""

import json
import re

import pytest

from rig.agents import ClaudeCode, Codex, Gemini, Opencode
from rig.script import Call


@pytest.fixture
def gated(new_agent):
    def make(kind):
        agent = new_agent(kind)
        # Or an ask would be left to the agent, and pass for an allow.
        agent.project.forbid_yolo()
        agent.install_hook()
        return agent

    return make


def refused(run):
    return [name for name, told in run.told.items() if re.search(r"callgate[: ]", told)]


def test_claude_code(gated):
    claude = gated(ClaudeCode)
    saved_output = re.compile(r"/[\w/.-]+/tool-results/[\w.-]+\.txt")
    plan = re.compile(r"/[\w/.-]+/\.claude/plans/[\w-]+\.md")
    project_name = re.sub(r"[^A-Za-z0-9]", "-", str(claude.project.root))
    memory = claude.project.home / ".claude/projects" / project_name / "memory/note.md"
    calls = {
        "long output": claude.shell("seq 50000"),
        "read it": Call("Read", {"file_path": saved_output, "offset": 777, "limit": 1}),
        "remember": claude.write(memory, "A note."),
        "agents": Call("ListAgents", {}),
        "schedule": Call("CronList", {}),
        "resources": Call("ListMcpResourcesTool", {}),
        "start a plan": Call("EnterPlanMode", {}),
        "write it": Call("Write", {"file_path": plan, "content": "A plan."}),
        "answer": Call("StructuredOutput", {"count": 3}),
    }
    run = claude.run(calls, '--json-schema={"type": "object"}')

    assert refused(run) == []
    assert "777\t777" in run.told["read it"]
    assert memory.read_text() == "A note."
    assert "demo://note" in run.told["resources"]
    [written] = (claude.project.home / ".claude/plans").iterdir()
    assert written.read_text() == "A plan."
    assert '{"count":3}' in run.printed.splitlines()
    assert claude.prompts("say_no") == []


def test_codex(gated):
    codex = gated(Codex)
    helper = {"target": "helper"}
    calls = {
        "spawn": codex.subagent({"helper's call": codex.shell("touch helped")}),
        "wait": Call("wait_agent", {"timeout_ms": 10000}, "collaboration"),
        "list": Call("list_agents", {}, "collaboration"),
        "message": Call("send_message", {**helper, "message": "Thanks."}, "collaboration"),
        "interrupt": Call("interrupt_agent", helper, "collaboration"),
        "models": Call("list_agent_models", {}),
        "sleep": Call("sleep", {"duration_ms": 1}, "clock"),
        "time": codex.nested("clock__curr_time", {}),
        "goal": codex.nested("goals__get_goal", {}),
        "resources": codex.nested("list_mcp_resources", {}),
        "tell": Call("send_message_to_user_async", {"message": "Nearly done."}),
        "ask": Call("request_user_input_async", {"questions": [{"title": "Go on?"}]}),
        "patch": codex.shell(
            "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: patched\n+a\n*** End Patch\nEOF"
        ),
    }
    run = codex.run(calls)

    assert refused(run) == []
    assert codex.project.has("helped")
    assert codex.project.has("patched")
    assert "/root/helper" in run.told["list"]
    assert "Sleep completed" in run.told["sleep"]
    assert "demo://note" in run.told["resources"]
    assert json.loads(run.told["ask"]) == {"accepted": True}


def test_gemini(gated):
    gemini = gated(Gemini)
    memory = re.compile(r"/[\w/.-]+/MEMORY\.md")
    calls = {
        "topic": Call("update_topic", {"title": "Tests", "strategic_intent": "To test."}),
        "todos": Call("write_todos", {"todos": [{"description": "Test", "status": "pending"}]}),
        "list": Call("list_directory", {"dir_path": "."}),
        "glob": Call("glob", {"pattern": "*.md"}),
        "grep": Call("grep_search", {"pattern": "Hello", "include_pattern": "*.md"}),
        "read": Call("read_file", {"file_path": "README.md"}),
        "background": Call("list_background_processes", {}),
        "remember": Call("write_file", {"file_path": memory, "content": "A note."}),
        "start a plan": Call("enter_plan_mode", {"reason": "To plan."}),
        "write it": Call("write_file", {"file_path": "plan.md", "content": "A plan."}),
        "end it": Call("exit_plan_mode", {"plan_filename": "plan.md"}),
    }
    run = gemini.run(calls, "--approval-mode=yolo")

    assert refused(run) == []
    assert "Hello." in run.told["grep"]
    assert "Plan approved" in run.told["end it"]
    written = {path.name: path.read_text() for path in gemini.project.home.rglob("*.md")}
    assert written == {"MEMORY.md": "A note.", "plan.md": "A plan."}


def test_opencode(gated):
    opencode = gated(Opencode)
    todo = {"content": "Test", "status": "pending", "priority": "low"}
    saved_output = re.compile(r"/[\w/.-]+/tool-output/\w+")
    calls = {
        "todos": Call("todowrite", {"todos": [todo]}),
        "glob": Call("glob", {"pattern": "*.md"}),
        "grep": Call("grep", {"pattern": "Hello", "include": "*.md"}),
        "read": Call("read", {"filePath": "README.md"}),
        "resources": Call("list_mcp_resources", {}),
        "long output": opencode.shell("seq 50000"),
        "read it": Call("read", {"filePath": saved_output, "offset": 777, "limit": 1}),
    }
    run = opencode.run(calls)

    assert refused(run) == []
    assert "Hello." in run.told["grep"]
    assert "demo://note" in run.told["resources"]
    assert "777: 777" in run.told["read it"]
