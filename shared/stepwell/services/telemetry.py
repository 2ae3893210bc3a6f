"""Structured logs and CloudWatch metrics. They carry ids and causes, never users' text or keys.

An exception's message often quotes its input, so only its type and its stack are logged.
"""

import logging
import os
import traceback
import warnings
from collections.abc import Iterator
from typing import Literal

from aws_lambda_powertools import Logger
from aws_lambda_powertools.logging.formatter import LambdaPowertoolsFormatter
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit
from botocore.exceptions import ClientError

SERVICE = "stepwell"

Metric = Literal[
    "Tasks",
    "FailedTasks",
    "StuckTasks",
    "ProviderFailures",
    "Faults",
    "FirstOutput",
    "TaskTime",
    "Tokens",
    "Cost",
    "BudgetUsed",
]
UNITS: dict[Metric, MetricUnit] = {
    "FirstOutput": MetricUnit.Milliseconds,
    "TaskTime": MetricUnit.Milliseconds,
    "Cost": MetricUnit.NoUnit,
    "BudgetUsed": MetricUnit.Percent,
}


class Discreet(LambdaPowertoolsFormatter):
    def __init__(self) -> None:
        super().__init__(serialize_stacktrace=False, utc=True)

    def format(self, record: logging.LogRecord) -> str:
        if record.name != SERVICE:
            # We can't know what a library puts in its messages or its extra fields.
            kept = ("name", "levelno", "levelname", "funcName", "lineno", "exc_info")
            origin = {field: getattr(record, field) for field in kept}
            record = logging.makeLogRecord(origin | {"msg": f"A message from {record.name}"})
        return super().format(record)

    def formatException(self, ei: "logging._SysExcInfoType") -> str:
        return "\nCaused by ".join(map(_described, _chain(ei[1])))


log = Logger(service=SERVICE, logger_formatter=Discreet())


def measure(values: dict[Metric, float]) -> None:
    """Logs one line from which CloudWatch takes these metrics. It makes no request."""
    namespace = os.environ.get("POWERTOOLS_METRICS_NAMESPACE", "Stepwell")
    metrics = EphemeralMetrics(namespace=namespace, service=SERVICE)
    for name, value in values.items():
        metrics.add_metric(name, UNITS.get(name, MetricUnit.Count), value)
    metrics.flush_metrics()


def report_fault(error: BaseException, **ids: str) -> None:
    """For what shouldn't happen, and an operator must look into. An alarm counts these."""
    log.error("A fault", exc_info=error, extra=ids, stacklevel=3)
    measure({"Faults": 1})


def guard_library_logs() -> None:
    """Sends other libraries' warnings and errors through our formatter, for the whole process."""
    root = logging.getLogger()
    if not root.handlers:
        root.addHandler(logging.StreamHandler())
    for handler in root.handlers:
        handler.setFormatter(Discreet())
        handler.addFilter(lambda record: record.name != SERVICE)  # Ours have their own handler.
    # It has its own handler too, and would print in full what `report_fault` has reported.
    logging.getLogger("uvicorn.error").addFilter(lambda record: not record.exc_info)
    warnings.showwarning = _log_warning  # type: ignore[assignment]


def _log_warning(_text: object, category: type[Warning], file: str, line: int, *_: object) -> None:
    place = f"{category.__name__} in {file}"
    record = logging.LogRecord("warnings", logging.WARNING, file, line, "", None, None, place)
    logging.getLogger().handle(record)


def kind_of(error: BaseException) -> str:
    """All that is safe to say of an exception: its type, and the system's code for it."""
    name = type(error).__name__
    if isinstance(error, ClientError):
        return f"{name} ({error.response.get('Error', {}).get('Code')} in {error.operation_name})"
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f"{name} ({os.strerror(error.errno)})"
    if isinstance(error, ImportError):
        return f"{name} ({error.name})"
    return name


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    pending, seen = [error], set()
    while pending:
        if (error := pending.pop()) is None or id(error) in seen:
            continue
        seen.add(id(error))
        yield error
        pending.append(error.__cause__ or error.__context__)
        if isinstance(error, BaseExceptionGroup):
            pending += error.exceptions


def _described(error: BaseException) -> str:
    places = [
        f"  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return "\n".join([kind_of(error), *places])
