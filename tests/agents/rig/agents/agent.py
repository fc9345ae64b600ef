"""What a test may ask of any agent."""

from abc import ABC, abstractmethod
from pathlib import Path

from rig.isolation import TIMEOUT_FLAG
from rig.model import Model
from rig.project import Project
from rig.script import Call, Script, Transcript


class Agent(ABC):
    """An agent whose own settings let it run the tests' calls, so that only the hook stops one."""

    # As `callgate hook` calls it.
    name: str
    # The file under HOME that `--install` writes.
    hook_file: str

    def __init__(self, project: Project) -> None:
        self.project = project
        self.configure()

    def install_hook(self, *flags: str) -> None:
        self.project.callgate("hook", self.name, "--install", TIMEOUT_FLAG, *flags)

    def uninstall_hook(self) -> None:
        self.project.callgate("hook", self.name, "--uninstall")

    def run(self, calls: dict[str, Call], *flags: str, start_in: str = ".") -> Transcript:
        """One conversation, in which the model makes these calls."""
        script = Script(calls)
        with Model(script) as model:
            command = self.command(script.prompt, model.url) + list(flags)
            try:
                printed = self.project.run(command, start_in, self.variables(model.url))
            finally:
                for name, result in model.transcript.told.items():
                    print(f"{name} → {result!r}")
        model.transcript.printed = printed
        return model.transcript

    @abstractmethod
    def configure(self) -> None:
        """Writes the settings that the person had before they installed the hook."""

    @abstractmethod
    def command(self, prompt: str, model_url: str) -> list[str]: ...

    @abstractmethod
    def variables(self, model_url: str) -> dict[str, str]: ...

    @abstractmethod
    def shell(self, command: str, folder: Path | None = None) -> Call: ...

    @abstractmethod
    def write(self, path: Path, text: str) -> Call:
        """Makes a new file with the agent's file tool."""

    @abstractmethod
    def echo(self, text: str) -> Call:
        """Calls the MCP server's tool."""

    @abstractmethod
    def subagent(self, calls: dict[str, Call]) -> Call: ...

    @abstractmethod
    def offered_tools(self) -> set[str]:
        """The agent's built-in tools, in all of its modes, by the names that its hook is given."""
