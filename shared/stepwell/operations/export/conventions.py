"""Says a span in OpenTelemetry's GenAI conventions. All that users wrote is in `content_of`."""

import json

from stepwell.models.messages import Usage
from stepwell.operations.traces.spans import Span
from stepwell.tasks.task import Task

Attributes = dict[str, str | int | float | bool | None]

PROVIDERS = {"anthropic": "anthropic", "bedrock": "aws.bedrock"}
"""Any other endpoint speaks OpenAI's protocol, which is what the attribute names."""
MODEL_OPERATIONS = {"embed": "embeddings", "rerank": "rerank"}
OPERATIONS = {"task": "invoke_agent", "tool": "execute_tool", "retrieval": "retrieval"}


def name_of(span: Span) -> str:
    if span.usage:
        return f"{_operation(span)} {span.usage.model}"
    if span.kind in ("queue", "approval"):
        return f"wait {span.kind}"
    return f"{_operation(span) or span.kind} {span.name}"


def facts_of(span: Span, task: Task) -> Attributes:
    facts: Attributes = {
        "gen_ai.operation.name": _operation(span),
        "gen_ai.conversation.id": task.conversation_id,
        "session.id": task.conversation_id,
        "user.id": task.spec.user_id,
        "error.type": f"{span.kind}_error" if span.status == "error" else None,
        "stepwell.status": span.status,
        "stepwell.round": span.round,
    }
    if span.kind == "task":
        facts |= _of_task(task)
    if span.kind == "tool":
        facts |= {"gen_ai.tool.name": span.name, "gen_ai.tool.call.id": span.call_id}
    if span.evidence:
        hits = [{"id": seen.document_id, "score": seen.score} for seen in span.evidence]
        facts["gen_ai.retrieval.documents"] = json.dumps(hits)
    return facts | (_of_call(span.usage) if span.usage else {})


def content_of(span: Span) -> Attributes:
    if span.kind == "tool":
        return {
            "gen_ai.tool.call.arguments": span.input,
            "gen_ai.tool.call.result": span.output or span.error,
        }
    if span.kind in ("task", "model"):
        return {
            "gen_ai.input.messages": _message("user", span.input),
            "gen_ai.output.messages": _message("assistant", span.output),
        }
    passages = [f"{seen.path}: {seen.excerpt}" for seen in span.evidence]
    output = "\n\n".join([span.output, *passages])
    return {"input.value": span.input or None, "output.value": output or None}


def _operation(span: Span) -> str | None:
    if span.usage:
        return MODEL_OPERATIONS.get(span.usage.role, "chat")
    return OPERATIONS.get(span.kind)


def _of_task(task: Task) -> Attributes:
    # Not under `gen_ai.usage`, or receivers would add the task's total to its calls'.
    return {
        "gen_ai.agent.id": task.spec.expert,
        "stepwell.task.id": task.id,
        "stepwell.task.status": task.status,
        "stepwell.task.origin": task.spec.origin,
        "stepwell.task.input_tokens": task.usage.input_tokens,
        "stepwell.task.output_tokens": task.usage.output_tokens,
        "stepwell.task.cost": task.usage.cost,
        "stepwell.expert.revision": task.spec.expert_revision,
        "stepwell.policy.version": task.spec.policy_version,
    }


def _of_call(usage: Usage) -> Attributes:
    return {
        "gen_ai.provider.name": PROVIDERS.get(usage.api, "openai"),
        "gen_ai.request.model": usage.model,
        "gen_ai.usage.input_tokens": usage.input_tokens,
        "gen_ai.usage.output_tokens": usage.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens or None,
        "gen_ai.usage.cost": usage.cost,
        "stepwell.role": usage.role,
        "stepwell.usage.estimated": usage.estimated,
    }


def _message(role: str, text: str) -> str | None:
    message = {"role": role, "parts": [{"type": "text", "content": text}]}
    return json.dumps([message], ensure_ascii=False) if text else None
