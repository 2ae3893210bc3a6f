"""Spans as an OTLP request."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, InstrumentationScope, KeyValue
from opentelemetry.proto.resource.v1.resource_pb2 import Resource
from opentelemetry.proto.trace.v1 import trace_pb2 as otlp

from stepwell.operations.export.conventions import Attributes, content_of, facts_of, name_of
from stepwell.operations.export.verdicts import Verdict
from stepwell.operations.traces.spans import Span
from stepwell.services.records import derived_id, now
from stepwell.services.telemetry import SERVICE
from stepwell.tasks.task import Task

CODES = {
    "ok": otlp.Status.STATUS_CODE_OK,
    "error": otlp.Status.STATUS_CODE_ERROR,
    "unfinished": otlp.Status.STATUS_CODE_UNSET,
}


@dataclass(frozen=True)
class Encoder:
    task: Task
    content: bool

    def span(self, span: Span) -> otlp.Span:
        attributes = facts_of(span, self.task) | (content_of(span) if self.content else {})
        # A provider's or a tool's error may quote what it was given.
        error = span.error if self.content else None
        return otlp.Span(
            trace_id=bytes.fromhex(self.task.trace_id),
            span_id=bytes.fromhex(span.id),
            parent_span_id=bytes.fromhex(span.parent_id or ""),
            name=name_of(span),
            kind=otlp.Span.SPAN_KIND_CLIENT if span.usage else otlp.Span.SPAN_KIND_INTERNAL,
            start_time_unix_nano=_nanoseconds(span.started_at),
            end_time_unix_nano=_nanoseconds(span.ended_at),
            attributes=_pairs(attributes),
            status=otlp.Status(code=CODES[span.status], message=error or ""),
        )

    def evaluation(self, root: Span, verdicts: Sequence[Verdict], edition: int) -> otlp.Span:
        """Scores come after the trace was sent, so each edition of them is a span of its own."""
        values: Attributes = {f"stepwell.score.{each.name}": each.value for each in verdicts}
        return otlp.Span(
            trace_id=bytes.fromhex(self.task.trace_id),
            span_id=bytes.fromhex(derived_id(self.task.id, "evaluation", str(edition))[:16]),
            parent_span_id=bytes.fromhex(root.id),
            name="evaluation",
            kind=otlp.Span.SPAN_KIND_INTERNAL,
            start_time_unix_nano=_nanoseconds(root.ended_at),
            end_time_unix_nano=_nanoseconds(root.ended_at),
            attributes=_pairs(values | {"stepwell.evaluation.edition": edition}),
            events=map(self._result, verdicts),
        )

    def _result(self, verdict: Verdict) -> otlp.Span.Event:
        attributes: Attributes = {
            "gen_ai.evaluation.name": verdict.name,
            "gen_ai.evaluation.score.value": verdict.value,
            "gen_ai.evaluation.score.label": verdict.label,
        }
        if self.content and verdict.explanation:
            attributes["gen_ai.evaluation.explanation"] = verdict.explanation
        return otlp.Span.Event(
            name="gen_ai.evaluation.result",
            time_unix_nano=_nanoseconds(now()),
            attributes=_pairs(attributes),
        )


def request_for(spans: Sequence[otlp.Span]) -> bytes:
    batch = otlp.ResourceSpans(
        resource=Resource(attributes=_pairs({"service.name": SERVICE})),
        scope_spans=[otlp.ScopeSpans(scope=InstrumentationScope(name=SERVICE), spans=spans)],
    )
    request: bytes = ExportTraceServiceRequest(resource_spans=[batch]).SerializeToString()  # type: ignore[no-untyped-call]
    return request


def _pairs(attributes: Attributes) -> list[KeyValue]:
    return [KeyValue(key=k, value=_value(v)) for k, v in attributes.items() if v is not None]


def _value(value: str | float) -> AnyValue:
    match value:
        case str():
            return AnyValue(string_value=value)
        case bool():
            return AnyValue(bool_value=value)
        case int():
            return AnyValue(int_value=value)
    return AnyValue(double_value=value)


def _nanoseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1e6) * 1000
