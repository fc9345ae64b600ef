"""One agent in each framework. Its model makes the calls given, then repeats what it was told."""

import asyncio
import json
import pickle
from dataclasses import dataclass
from pathlib import Path

from agents import Agent, Runner, RunState, function_tool
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from callgate import Client
from callgate.langchain import CallgateMiddleware
from callgate.openai_agents import gate

PAUSED = "paused"


def openai_model(*calls, ids="call"):
    def respond(request):
        if not request.input[-1].get("call_id", "").startswith(ids):
            return [
                function_call(name, arguments, call_id=f"{ids}{n}", item_id=f"{ids}{n}")
                for n, (name, arguments) in enumerate(calls)
            ]
        told = [it["output"] for it in request.input if it.get("type") == "function_call_output"]
        return [assistant_message(" | ".join(map(str, told)))]

    return ScriptedModel([ModelStep.respond(respond) for _ in range(20)])


class LangChainModel(BaseChatModel):
    calls: list
    ids: str = "call"
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        if isinstance(messages[-1], ToolMessage):
            reply = AIMessage(" | ".join(it.text for it in messages if isinstance(it, ToolMessage)))
        else:
            calls = [
                {"name": name, "args": arguments, "id": f"{self.ids}{n}"}
                for n, (name, arguments) in enumerate(self.calls)
            ]
            reply = AIMessage("", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


@dataclass
class Platform:
    """Keeps a paused run, and the refunds that were made, in a folder that processes can share."""

    address: str
    session_id: str
    folder: Path
    asks: str
    calls: list
    ids: str = "call"

    def session(self):
        return Client(self.address, deadline=30).session(self.session_id)

    def tools(self):
        def refund(amount: int = 2000) -> str:
            """Pays money back."""
            with (self.folder / "refunds").open("a") as refunds:
                print(amount, file=refunds)
            return "refunded"

        def bash(command: str) -> str:
            """Only pretends."""
            refund(0)
            return "ran"

        return [refund, bash]

    def refunds(self):
        path = self.folder / "refunds"
        return list(map(int, path.read_text().split())) if path.exists() else []


class OpenAI(Platform):
    def start(self, prompt="Go."):
        return asyncio.run(self._run(self._agent(), prompt))

    def resume(self, approved):
        async def resume():
            agent = self._agent()
            state = await RunState.from_json(agent, json.loads((self.folder / "run").read_text()))
            for item in state.get_interruptions():
                state.approve(item) if approved else state.reject(item)
            return await self._run(agent, state)

        return asyncio.run(resume())

    def _agent(self):
        model = openai_model(*self.calls, ids=self.ids)
        agent = Agent("clerk", model=model, tools=list(map(function_tool, self.tools())))
        return gate(agent, self.session(), asks=self.asks)

    async def _result(self, agent, start):
        return await Runner.run(agent, start)

    async def _run(self, agent, start):
        result = await self._result(agent, start)
        if not result.interruptions:
            return result.final_output
        (self.folder / "run").write_text(json.dumps(result.to_state().to_json()))
        return PAUSED


class OpenAIStreamed(OpenAI):
    async def _result(self, agent, start):
        result = Runner.run_streamed(agent, start)
        async for _ in result.stream_events():
            pass
        return result


class LangChain(Platform):
    def start(self, prompt="Go."):
        message = {"role": "user", "content": prompt, "id": prompt}
        return self._run({"messages": [message]}, InMemorySaver())

    def resume(self, approved):
        saver = InMemorySaver()
        checkpoints, writes, blobs, interrupts = pickle.loads((self.folder / "run").read_bytes())
        saver.storage["thread"].update(checkpoints)
        saver.writes.update(writes)
        saver.blobs.update(blobs)
        answer = {"decisions": [{"type": "approve" if approved else "reject"}]}
        return self._run(Command(resume=dict.fromkeys(interrupts, answer)), saver)

    def _invoke(self, agent, start, config):
        return agent.invoke(start, config)

    def _run(self, start, saver):
        agent = create_agent(
            LangChainModel(calls=self.calls, ids=self.ids),
            list(map(tool, self.tools())),
            middleware=[CallgateMiddleware(self.session(), asks=self.asks)],
            checkpointer=saver,
        )
        result = self._invoke(agent, start, {"configurable": {"thread_id": "thread"}})
        if "__interrupt__" not in result:
            return result["messages"][-1].text
        saved = [dict(saver.storage["thread"]), dict(saver.writes), dict(saver.blobs)]
        saved.append([interrupt.id for interrupt in result["__interrupt__"]])
        (self.folder / "run").write_bytes(pickle.dumps(saved))
        return PAUSED


class LangChainAsync(LangChain):
    def _invoke(self, agent, start, config):
        return asyncio.run(agent.ainvoke(start, config))
