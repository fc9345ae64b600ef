"""A driver for each agent."""

from rig.agents.agent import Agent
from rig.agents.claude_code import ClaudeCode
from rig.agents.codex import Codex
from rig.agents.gemini import Gemini
from rig.agents.opencode import Opencode

__all__ = ["AGENTS", "Agent", "ClaudeCode", "Codex", "Gemini", "Opencode"]

AGENTS: list[type[Agent]] = [ClaudeCode, Codex, Gemini, Opencode]
