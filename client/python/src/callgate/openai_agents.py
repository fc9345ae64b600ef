"""Puts callgate before the tools of an agent of the OpenAI Agents SDK."""

import copy
import inspect
import json
import secrets
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

from agents import (
    Agent,
    FunctionTool,
    Handoff,
    RunContextWrapper,
    Tool,
    ToolApprovalItem,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    UserError,
)
from agents.function_schema import function_schema
from agents.tool_context import ToolContext
from agents.util._approvals import evaluate_function_tool_approval
from pydantic import BaseModel

from ._arguments import input_json
from ._client import DEFAULT_WAIT
from ._gate import Asks, Gate, Sessions, invalid_arguments, leave_ticket, turn_of
from ._types import Call

__all__ = ["gate"]

A = TypeVar("A", bound=Agent[Any])


def gate(
    agent: A,
    session: Sessions,
    *,
    asks: Asks = "inbox",
    wait: float = DEFAULT_WAIT,
    ungated: Collection[str] = (),
) -> A:
    """Gates the agent in place, with its clones and every agent that it hands off to or calls.

    Args:
        session: A session or, for an agent that serves many, a function from the run's `context`.
        asks: "inbox" waits for a reviewer, for `wait` seconds. "pause" interrupts the run.
        ungated: Names of tools that cannot be gated, such as hosted ones, to run undecided.
    """
    _gate_agent(Gate.of(session, asks, wait, ungated), agent)
    return agent


def _gate_agent(gate: Gate, agent: Agent[Any]) -> None:
    if not isinstance(agent, Agent):
        raise TypeError(f"callgate can gate an Agent, not a {type(agent).__name__}")
    earlier = getattr(agent, "_callgate", None)
    if earlier == gate:
        return
    if earlier is not None:
        raise UserError(
            f"The agent {agent.name!r} is already gated otherwise. To serve many sessions, gate "
            "it once, with a function from the run's context to its session."
        )
    # The SDK has no hook before every tool. A subclass, unlike a patched method, survives `clone`.
    agent.__class__ = _gated_class(gate, type(agent))
    # Reading these gates the agents in them, and refuses what cannot be gated.
    _ = agent.tools, agent.handoffs


def _gated_class(gate: Gate, base: Any) -> Any:
    class Gated(base):  # type: ignore[misc]
        _callgate = gate

        async def get_all_tools(self, run_context: RunContextWrapper[Any]) -> list[Tool]:
            # Called for each turn, with the tools of MCP servers and those that were added since.
            return [_gate_tool(gate, self, it) for it in await super().get_all_tools(run_context)]

        def __getattribute__(self, name: str) -> Any:
            value = super().__getattribute__(name)
            # Every way to another agent starts here, also when a saved run is restored.
            if name in ("tools", "handoffs"):
                for item in value:
                    _follow(gate, item)
            return value

    Gated.__name__, Gated.__qualname__ = base.__name__, base.__qualname__
    return Gated


def _follow(gate: Gate, item: Tool | Agent[Any] | Handoff[Any, Any]) -> None:
    if isinstance(item, Agent):
        _gate_agent(gate, item)
    elif isinstance(item, Handoff):
        if not isinstance(item.on_invoke_handoff, _GatedHandoff):
            item.on_invoke_handoff = _GatedHandoff(gate, item.on_invoke_handoff)
        if item.on_invoke_handoff.gate != gate:
            raise UserError(f"The handoff {item.tool_name!r} is already gated otherwise.")
        if item._agent_ref is not None and isinstance(target := item._agent_ref(), Agent):
            _gate_agent(gate, target)
    elif not isinstance(item, FunctionTool):
        gate.refuse_unless_ungated(item.name)
    elif item._agent_instance is not None:
        _gate_agent(gate, item._agent_instance)


@dataclass
class _GatedHandoff:
    """A handoff may choose its agent only when it is taken."""

    gate: Gate
    invoke: Callable[[RunContextWrapper[Any], str], Awaitable[Agent[Any]]]

    async def __call__(self, context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
        agent = await self.invoke(context, arguments)
        _gate_agent(self.gate, agent)
        return agent


def _gate_tool(gate: Gate, agent: Agent[Any], tool: Tool) -> Tool:
    _follow(gate, tool)
    if not isinstance(tool, FunctionTool):
        return tool
    hooks = _Hooks(gate, agent.name, tool)
    gated = copy.copy(tool)
    # Last, so that no approval is spent on a call that another guardrail stops.
    guardrail: ToolInputGuardrail[Any] = ToolInputGuardrail(hooks.guard, name="callgate")
    gated.tool_input_guardrails = [*(tool.tool_input_guardrails or []), guardrail]
    if gate.asks == "pause":
        gated.needs_approval = hooks.needs_approval
        if hasattr(tool, "__wrapped__"):
            gated.on_invoke_tool = hooks.invoke
    return gated


@dataclass
class _Hooks:
    """What the SDK calls for one tool."""

    gate: Gate
    agent: str
    tool: FunctionTool

    async def needs_approval(
        self, context: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str
    ) -> bool:
        text = json.dumps(arguments)
        own = await evaluate_function_tool_approval(self.tool, context, text, call_id)
        pauses = own.outcome != "invoke"
        try:
            call = self._call(context, arguments, call_id)
        except ValueError:
            return pauses  # `guard` tells the model.
        session = self.gate.session(context.context, self.agent)
        pauses = pauses or await self.gate.question(session, call) is not None
        if pauses:
            await leave_ticket(session, call)
        return pauses

    async def guard(self, data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        context = data.context
        execution = context.run_config.tool_execution if context.run_config else None
        may_pause = self.gate.asks == "pause" or self.tool.needs_approval is not False
        if may_pause and execution and execution.pre_approval_tool_input_guardrails:
            raise UserError(
                "With pre_approval_tool_input_guardrails, callgate cannot tell when a tool is "
                "about to run. Turn it off."
            )
        try:
            arguments = json.loads(context.tool_arguments or "{}")
            call = self._call(context, arguments, context.tool_call_id)
        except ValueError as error:
            return ToolGuardrailFunctionOutput.reject_content(invalid_arguments(error))
        session = self.gate.session(context.context, self.agent)
        # At a call with no arguments at all, the SDK pauses without asking `needs_approval`.
        has_ticket = bool(context.tool_arguments)
        refusal = await self.gate.refusal(
            session, call, lambda: self._approved(data), has_ticket=has_ticket
        )
        if refusal is None:
            return ToolGuardrailFunctionOutput.allow()
        return ToolGuardrailFunctionOutput.reject_content(refusal)

    async def invoke(self, context: ToolContext[Any], arguments: str) -> Any:
        # Where it sees the schema, the SDK pauses every call whose arguments that would change,
        # without asking `needs_approval`. Ours judges the values that run, and must see each pause.
        return await self.tool.on_invoke_tool(context, arguments)

    def _call(self, context: RunContextWrapper[Any], arguments: object, call_id: str) -> Call:
        said = [item for item in context.turn_input if item.get("role") == "user"]
        text = input_json(arguments, self._schema())
        return Call(self.tool.qualified_name, text, id=call_id, turn=turn_of(said))

    def _schema(self) -> type[BaseModel] | None:
        function = getattr(self.tool, "__wrapped__", None)
        if function is None:
            return None
        schema = function_schema(
            function if inspect.isroutine(function) else function.__call__,
            name_override=self.tool.name,
            use_docstring_info=False,
            strict_json_schema=False,
        )
        return schema.params_pydantic_model

    def _approved(self, data: ToolInputGuardrailData) -> bool:
        context = data.context

        def status(call_id: str) -> bool | None:
            if context.tool_call is None:
                return None
            raw = context.tool_call.model_copy(update={"call_id": call_id})
            name, namespace = self.tool.name, context.tool_namespace
            item = ToolApprovalItem(data.agent, raw, name, tool_namespace=namespace)
            return context.get_approval_status(
                name, call_id, tool_namespace=namespace, current_invocation=item
            )

        if status(secrets.token_hex(16)):
            raise UserError(
                "always_approve would answer asks that no person has seen. Approve this call "
                "alone, and use the session's grant for those to come."
            )
        return status(context.tool_call_id) is True
