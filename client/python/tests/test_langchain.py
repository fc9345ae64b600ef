"""The ways in which a tool of LangChain might slip past."""

import asyncio
from typing import Annotated

import pytest
from frameworks import LangChainModel
from langchain.agents import create_agent
from langchain.agents.middleware import (
    AgentMiddleware,
    HumanInTheLoopMiddleware,
    wrap_model_call,
)
from langchain.tools import InjectedState, InjectedToolCallId, ToolRuntime, tool
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel, Field, ValidationError, field_validator

from callgate import AsyncClient, Principal
from callgate.langchain import CallgateMiddleware

START = {"messages": [{"role": "user", "content": "Go."}]}
THREAD = {"configurable": {"thread_id": "thread"}}


@tool
def wipe() -> str:
    """Wipes."""
    return "wiped"


@tool
def refund(amount: int) -> str:
    """Pays money back."""
    return f"refunded {amount}"


def agent_of(call, tools, *middleware):
    model = LangChainModel(calls=[call])
    return create_agent(model, tools, middleware=middleware, checkpointer=InMemorySaver())


def told(agent, start=START, **options):
    return agent.invoke(start, THREAD, **options)["messages"][-1].text


def answer(**decision):
    return Command(resume={"decisions": [decision]})


def test_a_call_that_is_edited_at_approval_is_judged_as_edited(session):
    middleware = [HumanInTheLoopMiddleware({"refund": True}), CallgateMiddleware(session)]
    for edit in [{"name": "refund", "args": {"amount": 5000}}, {"name": "wipe", "args": {}}]:
        agent = agent_of(("refund", {"amount": 5}), [refund, wipe], *middleware)
        agent.invoke(START, THREAD)
        assert "Denied." in told(agent, answer(type="edit", edited_action=edit))


def test_it_refuses_to_stand_before_a_middleware_that_could_undo_it(session):
    @wrap_model_call
    def adds_tools(request, handler):
        return handler(request)

    for later in [HumanInTheLoopMiddleware({}), adds_tools]:
        with pytest.raises(ValueError, match="must be the last"):
            told(agent_of(("wipe", {}), [wipe], CallgateMiddleware(session), later))


def test_a_tool_that_a_middleware_adds_is_gated(session):
    class AddsWipe(AgentMiddleware):
        def wrap_model_call(self, request, handler):
            return handler(request.override(tools=[wipe]))

        def wrap_tool_call(self, request, handler):
            return handler(request.override(tool=wipe))

    for name in ["wipe", "helper"]:
        agent = agent_of((name, {}), [], AddsWipe(), CallgateMiddleware(session))
        assert "Ask the owner." in told(agent)


def test_a_tool_that_the_provider_runs_is_refused_unless_it_is_named(session):
    tools = [wipe, {"type": "web_search"}]
    with pytest.raises(TypeError, match="web_search"):
        told(agent_of(("wipe", {}), tools, CallgateMiddleware(session)))
    middleware = CallgateMiddleware(session, ungated=["web_search", "wipe"])
    assert "Ask the owner." in told(agent_of(("wipe", {}), tools, middleware))


def test_a_tool_with_a_json_schema_is_gated(session):
    """As those of MCP servers have."""
    remote = StructuredTool(name="refund", args_schema={"type": "object"}, func=lambda **_: "ran")
    for amount, start in [(5, "ran"), (5000, "Denied.")]:
        agent = agent_of(("refund", {"amount": amount}), [remote], CallgateMiddleware(session))
        assert told(agent).startswith(start)


def test_validators_run_before_the_decision(session):
    class Dollars(BaseModel):
        amount: int = Field(exclude=True)

        @field_validator("amount")
        @classmethod
        def in_cents(cls, amount):
            return amount * 100

    in_cents = tool("refund", args_schema=Dollars)(refund.func)
    agent = agent_of(("refund", {"amount": 50}), [in_cents], CallgateMiddleware(session))
    assert "Finance" in told(agent)


def test_what_the_graph_injects_is_not_sent(server, session):
    @tool
    def refund(
        amount: int,
        runtime: ToolRuntime,
        state: Annotated[dict, InjectedState],
        call_id: Annotated[str, InjectedToolCallId],
    ) -> str:
        """Pays money back."""
        return "refunded"

    for amount, start in [(5, "refunded"), (500, "Not run, since nobody approved")]:
        middleware = CallgateMiddleware(session, wait=0.1)
        assert told(agent_of(("refund", {"amount": amount}), [refund], middleware)).startswith(
            start
        )
    assert server.next_ask().input_json.replace(" ", "") == '{"amount":500}'


def test_an_ask_in_a_subagent_pauses_the_outer_graph(session):
    middleware = CallgateMiddleware(session, asks="pause")
    model = LangChainModel(calls=[("refund", {"amount": 500})], ids="inner")
    clerk = create_agent(model, [refund], middleware=[middleware], name="clerk")

    @tool
    def helper() -> str:
        """Has the clerk do it."""
        return clerk.invoke(START)["messages"][-1].text

    agent = agent_of(("helper", {}), [helper], middleware)
    assert agent.invoke(START, THREAD)["__interrupt__"]
    assert told(agent, answer(type="approve")) == "refunded 500"


def test_a_pause_takes_only_an_approval_or_a_rejection(session):
    agent = agent_of(
        ("refund", {"amount": 500}), [refund], CallgateMiddleware(session, asks="pause")
    )
    [interrupt] = agent.invoke(START, THREAD)["__interrupt__"]
    [request] = interrupt.value["action_requests"]
    assert (request["name"], request["args"]) == ("refund", {"amount": 500})
    assert "approval" in request["description"]
    edit = answer(type="edit", edited_action={"name": "refund", "args": {"amount": 5000}})
    for wrong in [edit, Command(resume="no"), Command(resume={"decisions": []})]:
        with pytest.raises(ValidationError):
            agent.invoke(wrong, THREAD)
    assert "Offer a voucher." in told(agent, answer(type="reject", message="Offer a voucher."))


def test_one_agent_serves_many_sessions(server):
    client = AsyncClient(server.address)

    def session_of(role):
        return client.session(role, principal=Principal("u", [role]))

    model = LangChainModel(calls=[("refund", {"amount": 5000})])
    agent = create_agent(model, [refund], middleware=[CallgateMiddleware(session_of, wait=0.1)])
    assert "Finance" in told(agent, context="clerk")
    assert (
        "nobody approved"
        in asyncio.run(agent.ainvoke(START, context="manager"))["messages"][-1].text
    )
