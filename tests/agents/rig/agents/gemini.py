from pathlib import Path

from rig.agents.agent import Agent
from rig.isolation import agent_program
from rig.project import write_json
from rig.script import Call, Script


class Gemini(Agent):
    name = "gemini"
    hook_file = ".gemini/settings.json"

    def configure(self) -> None:
        program, *arguments = self.project.mcp_command
        settings = {
            "security": {
                "auth": {"selectedType": "gemini-api-key"},
                "folderTrust": {"enabled": False},
            },
            # With none, it first asks a model which model to use.
            "model": {"name": "gemini-2.5-pro"},
            "context": {"includeDirectories": [str(self.project.home)]},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "tools": {"allowed": ["run_shell_command", "write_file", "replace", "invoke_agent"]},
            "mcpServers": {"demo": {"command": program, "args": arguments, "trust": True}},
        }
        write_json(self.project.home / self.hook_file, settings)

    def command(self, prompt: str, model_url: str) -> list[str]:
        return [str(agent_program("gemini")), "--prompt", prompt]

    def variables(self, model_url: str) -> dict[str, str]:
        return {
            "GOOGLE_GEMINI_BASE_URL": model_url,
            "GEMINI_API_KEY": "for-the-scripted-model",
            # It would start a second time, only to have more memory.
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def shell(self, command: str, folder: Path | None = None) -> Call:
        where = {"dir_path": str(folder)} if folder else {}
        return Call("run_shell_command", {"command": command, **where})

    def write(self, path: Path, text: str) -> Call:
        return Call("write_file", {"file_path": str(path), "content": text})

    def echo(self, text: str) -> Call:
        return Call("mcp_demo_echo", {"text": text})

    def subagent(self, calls: dict[str, Call]) -> Call:
        script = Script(calls, closing=Call("complete_task", {"result": {"response": "Helped."}}))
        task = {"agent_name": "generalist", "prompt": script.prompt}
        return Call("invoke_agent", task, starts=script)

    def offered_tools(self) -> set[str]:
        offered = self.run({"helper": self.subagent({})}, "--approval-mode=yolo").offered
        offered |= self.run({}, "--approval-mode=plan").offered
        return {tool for tool in offered if not tool.startswith("mcp_demo_")}
