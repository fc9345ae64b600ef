import json
from pathlib import Path

from rig.agents.agent import Agent
from rig.isolation import PATIENCE, agent_program
from rig.project import write_json
from rig.script import Call, Json, Script


class ClaudeCode(Agent):
    name = "claude-code"
    hook_file = ".claude/settings.json"

    # The MCP server's tool that answers each permission prompt.
    person = "say_no"

    def configure(self) -> None:
        allow = ["Bash", "Edit", "Write", "mcp__demo__echo"]
        write_json(self.project.home / self.hook_file, {"permissions": {"allow": allow}})

    def command(self, prompt: str, model_url: str) -> list[str]:
        program, *arguments = self.project.mcp_command
        servers = {"mcpServers": {"demo": {"command": program, "args": arguments}}}
        return [
            str(agent_program("claude")),
            "--print",
            prompt,
            f"--mcp-config={json.dumps(servers)}",
            "--permission-mode=manual",
            f"--permission-prompt-tool=mcp__demo__{self.person}",
        ]

    def variables(self, model_url: str) -> dict[str, str]:
        return {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": "for-the-scripted-model",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # Offers every tool at once.
            "ENABLE_TOOL_SEARCH": "false",
            "MCP_TIMEOUT": str(PATIENCE * 1000),
        }

    def prompts(self, person: str) -> list[Json]:
        """The input of each call that this person was asked about."""
        return [prompt["input"] for prompt in self.project.mcp_calls(person)]

    def shell(self, command: str, folder: Path | None = None) -> Call:
        return Call("Bash", {"command": f"(cd {folder} && {command})" if folder else command})

    def write(self, path: Path, text: str) -> Call:
        return Call("Write", {"file_path": str(path), "content": text})

    def echo(self, text: str) -> Call:
        return Call("mcp__demo__echo", {"text": text})

    def subagent(self, calls: dict[str, Call]) -> Call:
        script = Script(calls)
        task = {"description": "Help", "prompt": script.prompt, "run_in_background": False}
        return Call("Agent", task, starts=script)

    def offered_tools(self) -> set[str]:
        answer = {"answer": Call("StructuredOutput", {})}
        offered = self.run(answer, '--json-schema={"type": "object"}').offered
        return {tool for tool in offered if not tool.startswith("mcp__demo__")}
