"""The same turn three ways. Each yields the answer's text as it streams."""

import uuid

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from openai import OpenAI

from tests.support import viewer


@tool
def look(what: str) -> str:
    """Looks something up."""
    return f"Found {what}."


def bare_loop(url):
    client = OpenAI(base_url=url, api_key="none")
    schema = {"name": "look", "parameters": look.args_schema.model_json_schema()}

    def turn(question):
        messages = [{"role": "user", "content": question}]
        while True:
            text, call = "", {"id": "", "name": "", "arguments": ""}
            for chunk in client.chat.completions.create(
                model="scripted",
                messages=messages,
                tools=[{"type": "function", "function": schema}],
                stream=True,
            ):
                for delta in (choice.delta for choice in chunk.choices):
                    if delta.content:
                        text += delta.content
                        yield delta.content
                    for part in delta.tool_calls or []:
                        call["id"] += part.id or ""
                        call["name"] += part.function.name or ""
                        call["arguments"] += part.function.arguments or ""
            if not (call_id := call.pop("id")):
                return
            calls = [{"id": call_id, "type": "function", "function": call}]
            messages.append({"role": "assistant", "content": text, "tool_calls": calls})
            messages.append({"role": "tool", "tool_call_id": call_id, "content": "Found it."})

    return lambda question: lambda: turn(question)


def langgraph_loop(url, connection):
    model = ChatOpenAI(base_url=url, api_key="none", model="scripted").bind_tools([look])
    graph = StateGraph(MessagesState)
    graph.add_node("think", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", ToolNode([look]))
    graph.add_edge(START, "think")
    graph.add_conditional_edges("think", tools_condition)
    graph.add_edge("tools", "think")
    agent = graph.compile(checkpointer=SqliteSaver(connection))

    def turn(question):
        thread = {"configurable": {"thread_id": uuid.uuid4().hex}}
        stream = agent.stream({"messages": [("user", question)]}, thread, stream_mode="messages")
        for message, origin in stream:
            if origin["langgraph_node"] == "think" and message.content:
                yield message.content

    return lambda question: lambda: turn(question)


def stepwell_loop(client):
    def prepare(question):
        conversation = client.post("/api/conversations", json={}).json()["id"]

        def turn():
            path = f"/api/conversations/{conversation}/messages"
            sent = client.post(path, json={"content": question}).json()
            for _, kind, data in viewer.events(client, sent):
                if kind == "delta":
                    yield data["text"]

        return turn

    return prepare
