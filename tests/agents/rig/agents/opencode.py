from pathlib import Path

from rig.agents.agent import Agent
from rig.isolation import PATIENCE, agent_program
from rig.project import write_json
from rig.script import Call, Script


class Opencode(Agent):
    name = "opencode"
    hook_file = ".config/opencode/plugins/callgate.js"

    def configure(self) -> None:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": "{env:MODEL_URL}/v1"},
            "models": {"any": {}, "gpt-5.5": {}},
        }
        server = {"type": "local", "command": self.project.mcp_command, "timeout": PATIENCE * 1000}
        settings = {
            "model": "scripted/any",
            "provider": {"scripted": provider},
            "mcp": {"demo": server},
            "permission": {"external_directory": "allow"},
            "share": "disabled",
            "autoupdate": False,
            "snapshot": False,
        }
        write_json(self.project.home / ".config/opencode/opencode.json", settings)

    def command(self, prompt: str, model_url: str) -> list[str]:
        return [str(agent_program("opencode")), "run", prompt, "--title=Test"]

    def variables(self, model_url: str) -> dict[str, str]:
        return {
            "MODEL_URL": model_url,
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            # These two offer tools that are off by default.
            "OPENCODE_ENABLE_EXA": "1",
            "OPENCODE_EXPERIMENTAL_LSP_TOOL": "1",
            # With a plugin it tries npm for over a minute.
            "npm_config_offline": "true",
            "npm_config_fetch_retries": "0",
        }

    def shell(self, command: str, folder: Path | None = None) -> Call:
        where = {"workdir": str(folder)} if folder else {}
        return Call("bash", {"command": command, **where})

    def write(self, path: Path, text: str) -> Call:
        return Call("write", {"filePath": str(path), "content": text})

    def echo(self, text: str) -> Call:
        return Call("demo_echo", {"text": text})

    def subagent(self, calls: dict[str, Call]) -> Call:
        script = Script(calls)
        task = {"description": "Help", "prompt": script.prompt, "subagent_type": "general"}
        return Call("task", task, starts=script)

    def offered_tools(self) -> set[str]:
        # A GPT model is given apply_patch in place of write and edit.
        offered = self.run({}).offered | self.run({}, "--model=scripted/gpt-5.5").offered
        return {tool for tool in offered if not tool.startswith("demo_")}
