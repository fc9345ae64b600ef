import json
from pathlib import Path

from rig.agents.agent import Agent
from rig.isolation import PATIENCE, agent_program
from rig.script import Call, Json, Script

# Codex tells its hook a tool's namespace and name with nothing between, but for these namespaces
# and the older `spawn_agent`.
BARE_NAMESPACES = {"functions", "goals", "message_user"}
# The JavaScript runner, and what the API itself runs. No hook hears of them.
UNHOOKED = {"exec", "wait", "tool_search", "web_search"}


class Codex(Agent):
    name = "codex"
    hook_file = ".codex/hooks.json"

    def configure(self) -> None:
        program, *arguments = self.project.mcp_command
        config = self.project.home / ".codex/config.toml"
        config.parent.mkdir()
        config.write_text(f"""
model_provider = "scripted"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.scripted]
name = "scripted"
wire_api = "responses"

[projects."{self.project.root}"]
trust_level = "trusted"

[mcp_servers.demo]
command = "{program}"
args = {json.dumps(arguments)}
required = true
startup_timeout_sec = {PATIENCE}
default_tools_approval_mode = "approve"
""")

    def command(self, prompt: str, model_url: str) -> list[str]:
        return [
            str(agent_program("codex")),
            "exec",
            prompt,
            f"--config=model_providers.scripted.base_url={model_url}/v1",
            # A person trusts the hook in `/hooks`, which needs a terminal.
            "--dangerously-bypass-hook-trust",
        ]

    def variables(self, model_url: str) -> dict[str, str]:
        return {}

    def javascript(self, code: str) -> Call:
        """The default model reaches most tools through JavaScript."""
        return Call("exec", f'// @exec: {{"yield_time_ms": {PATIENCE * 1000}}}\n{code}')

    def nested(self, tool: str, tool_input: Json | str) -> Call:
        return self.javascript(f"text(await tools.{tool}({json.dumps(tool_input)}))")

    def shell(self, command: str, folder: Path | None = None) -> Call:
        where = {"workdir": str(folder)} if folder else {}
        # The longest that it will wait for a command's output.
        options = {"login": False, "yield_time_ms": 30000}
        return self.nested("exec_command", {"cmd": command, **where, **options})

    def write(self, path: Path, text: str) -> Call:
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch"
        return self.nested("apply_patch", patch)

    def echo(self, text: str) -> Call:
        return self.nested("mcp__demo__echo", {"text": text})

    def subagent(self, calls: dict[str, Call]) -> Call:
        script = Script(calls)
        task = {"task_name": "helper", "message": script.prompt, "fork_turns": "none"}
        return Call("spawn_agent", task, namespace="collaboration", starts=script)

    def offered_tools(self) -> set[str]:
        listing = self.javascript("text(ALL_TOOLS.map((tool) => tool.name).join(' '))")
        default = self.run({"listing": listing})
        nested = default.told["listing"].splitlines()[-1].replace("__", ".").split()
        # A model that Codex does not know calls tools directly, and has the older subagents.
        direct = self.run({}, "--model=unknown").offered

        names = set()
        for tool in default.offered | direct | set(nested):
            namespace, _, name = tool.rpartition(".")
            if not namespace.startswith("mcp"):
                bare = namespace in BARE_NAMESPACES or tool == "multi_agent_v1.spawn_agent"
                names.add(name if bare else namespace + name)
        return names - UNHOOKED
