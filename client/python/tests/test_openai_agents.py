"""The ways in which a tool of the OpenAI Agents SDK might slip past."""

import asyncio
import json
import uuid

import pytest
from agents import (
    Agent,
    Handoff,
    RunConfig,
    Runner,
    RunState,
    ShellTool,
    ToolExecutionConfig,
    UserError,
    WebSearchTool,
    function_tool,
    handoff,
)
from agents.mcp import MCPServer
from agents.realtime import RealtimeAgent
from frameworks import openai_model
from mcp.types import CallToolResult, TextContent
from mcp.types import Tool as MCPTool
from pydantic import BaseModel, Field

from callgate import Principal
from callgate.openai_agents import gate

LARGE = ("refund", {"amount": 500})


@function_tool
def wipe() -> str:
    return "wiped"


@function_tool
def refund(amount: int) -> str:
    return "refunded"


def run(agent, start="Go.", **options):
    return asyncio.run(Runner.run(agent, start, **options))


def wiper():
    return Agent("wiper", model=openai_model(("wipe", {}), ids="inner"), tools=[wipe])


def hands_off(*handoffs):
    return Agent("front", model=openai_model(("transfer_to_wiper", {})), handoffs=list(handoffs))


def chosen_late(agent):
    async def choose(context, arguments):
        return agent

    return Handoff("transfer_to_wiper", "", {}, choose, "wiper", strict_json_schema=False)


@pytest.mark.parametrize("way", [lambda agent: agent, handoff, chosen_late])
@pytest.mark.parametrize("added_later", [False, True])
def test_the_target_of_a_handoff_is_gated(session, way, added_later):
    target = wiper()
    if added_later:
        front = gate(hands_off(), session)
        front.handoffs.append(way(target))
    else:
        front = gate(hands_off(way(target)), session)
    assert "Ask the owner." in run(front).final_output


def test_agents_may_hand_off_in_a_circle(session):
    target = wiper()
    target.handoffs.append(front := hands_off(target))
    assert "Ask the owner." in run(gate(front, session)).final_output


def test_an_agent_as_a_tool_is_gated_and_so_are_its_tools(session):
    tools = [wiper().as_tool("helper", None), wiper().as_tool("wipe", None)]
    model = openai_model(("helper", {"input": "Go."}), ("wipe", {"input": "Go."}))
    inner, outer = run(gate(Agent("front", model=model, tools=tools), session)).final_output.split(
        " | "
    )
    assert "Ask the owner." in inner
    assert "Ask the owner." in outer


def test_an_ask_within_an_agent_as_a_tool_pauses_the_outer_run(session):
    def front():
        clerk = Agent("clerk", model=openai_model(LARGE, ids="inner"), tools=[refund])
        model = openai_model(("helper", {"input": "Go."}))
        agent = Agent("front", model=model, tools=[clerk.as_tool("helper", None)])
        return gate(agent, session, asks="pause")

    saved = json.dumps(run(front()).to_state().to_json())

    def resume():
        agent = front()
        state = asyncio.run(RunState.from_json(agent, json.loads(saved)))
        state.approve(*state.get_interruptions())
        return run(agent, state).final_output

    assert resume() == "refunded"
    assert resume().startswith("Denied.")


def test_clones_and_later_tools_are_gated(session):
    agent = gate(Agent("front", model=openai_model(("wipe", {}))), session)
    assert "Ask the owner." in run(agent.clone(tools=[wipe])).final_output
    agent.tools.append(wipe)
    assert "Ask the owner." in run(agent).final_output
    assert run(wiper()).final_output == "wiped"


class Tools(MCPServer):
    name = "tools"
    connect = cleanup = list_prompts = get_prompt = None

    async def list_tools(self, run_context=None, agent=None):
        return [MCPTool(name=name, inputSchema={"type": "object"}) for name in ("wipe", "refund")]

    async def call_tool(self, tool_name, arguments, meta=None):
        return CallToolResult(content=[TextContent(type="text", text=f"{tool_name} ran")])


def test_the_tools_of_an_mcp_server_are_gated(session):
    model = openai_model(("wipe", {}), LARGE)
    agent = gate(Agent("front", model=model, mcp_servers=[Tools()]), session, asks="pause")
    state = run(agent).to_state()
    state.approve(*state.get_interruptions())
    told = run(agent, state).final_output
    assert "Ask the owner." in told
    assert "refund ran" in told
    assert "wipe ran" not in told


@pytest.mark.parametrize("tool", [WebSearchTool(), ShellTool(executor=pytest.fail)])
def test_a_tool_that_cannot_be_gated_is_refused_unless_it_is_named(session, tool):
    with pytest.raises(TypeError, match=tool.name):
        gate(hands_off(Agent("wiper", tools=[tool])), session)
    agent = gate(wiper(), session)
    agent.tools.append(tool)
    with pytest.raises(TypeError, match=tool.name):
        run(agent)
    agent = gate(wiper().clone(tools=[wipe, tool]), session, ungated=[tool.name, "wipe"])
    assert "Ask the owner." in run(agent).final_output


def test_a_realtime_agent_is_refused(session):
    with pytest.raises(TypeError, match="RealtimeAgent"):
        gate(RealtimeAgent("voice", tools=[wipe]), session)


def test_one_agent_serves_many_sessions(client, session):
    agent = Agent("clerk", model=openai_model(("refund", {"amount": 5000})), tools=[refund])
    gate(agent, lambda role: client.session(role, principal=Principal("u", [role])), asks="pause")
    assert "Finance" in run(agent, context="clerk").final_output
    assert run(agent, context="manager").interruptions
    with pytest.raises(UserError, match="already gated"):
        gate(agent, session)


def test_a_value_that_is_made_anew_on_each_try_does_not_undo_an_approval(session):
    class Payment(BaseModel):
        reference: uuid.UUID = Field(default_factory=uuid.uuid4)

    class Refund:
        def __call__(self, amount: int, payment: Payment) -> str:
            return "refunded"

    tool = function_tool(Refund(), name_override="refund")
    model = openai_model(("refund", {"amount": 500, "payment": {}}))
    agent = gate(Agent("clerk", model=model, tools=[tool]), session, asks="pause")
    paused = run(agent).to_state()
    paused.approve(*paused.get_interruptions())
    states = [asyncio.run(RunState.from_json(agent, paused.to_json())) for _ in range(2)]
    assert [run(agent, state).final_output[:7] for state in states] == ["refunde", "Denied."]


@pytest.mark.parametrize("asks", ["inbox", "pause"])
def test_a_tools_own_need_for_approval_stays(session, asks):
    async def always(context, arguments, call_id):
        return True

    for own in (True, always):
        tool = function_tool(refund.__wrapped__, needs_approval=own)
        agent = Agent("clerk", model=openai_model(("refund", {"amount": 5})), tools=[tool])
        assert run(gate(agent, session, asks=asks)).interruptions


def resumer(agent):
    """Pauses a run and approves its call. The function that it gives resumes a copy of that run."""
    paused = run(agent).to_state()
    paused.approve(*paused.get_interruptions())
    saved = paused.to_json()
    return lambda: run(agent, asyncio.run(RunState.from_json(agent, saved))).final_output[:7]


@pytest.mark.parametrize(
    ("own", "amount"),
    # The SDK also pauses where a tool's own test would not see the values that run.
    [(True, 5), (True, "500"), (lambda *_: True, 5), (lambda *_: False, "5")],
)
def test_a_tools_own_pause_is_one_run_though_the_session_is_lost(server, session, own, amount):
    tool = function_tool(refund.__wrapped__, needs_approval=own)
    agent = Agent("clerk", model=openai_model(("refund", {"amount": amount})), tools=[tool])
    resume = resumer(gate(agent, session, asks="pause"))
    assert [resume(), resume()] == ["refunde", "Denied."]
    server.restart()
    assert resume() == "Denied."


def test_a_pause_that_the_sdk_makes_by_itself_is_one_run(session):
    tool = function_tool(lambda: "helped.", name_override="helper")
    agent = Agent("clerk", model=openai_model(("helper", "")), tools=[tool])
    resume = resumer(gate(agent, session, asks="pause"))
    assert [resume(), resume()] == ["helped.", "Denied."]


def test_settings_that_would_undo_the_gate_are_refused(session):
    agent = gate(Agent("clerk", model=openai_model(LARGE), tools=[refund]), session, asks="pause")
    state = run(agent).to_state()
    state.approve(*state.get_interruptions(), always_approve=True)
    with pytest.raises(UserError, match="always_approve"):
        run(agent, state)
    early = ToolExecutionConfig(pre_approval_tool_input_guardrails=True)
    with pytest.raises(UserError, match="pre_approval"):
        run(agent, run_config=RunConfig(tool_execution=early))
