"""What CloudWatch is told of tasks and of the budget. The alarms in template.yaml watch these."""

from stepwell.accounts.budgets import Budgets, Standing
from stepwell.accounts.spending import UNITS, Month
from stepwell.operations.rollups.totals import Totals
from stepwell.services.telemetry import Metric, measure


def report_tasks(change: Totals) -> None:
    """`change` is what one task has just added to the rollups."""
    values: dict[Metric, float] = {
        "Tasks": change.tasks,
        "FailedTasks": change.endings.get("failed", 0),
        "Tokens": change.tokens,
        "Cost": change.cost / UNITS,
        "FirstOutput": change.first_output.total_ms,
        "TaskTime": change.task_time.total_ms,
    }
    if news := {name: value for name, value in values.items() if value}:
        measure(news)


async def report_budget(budgets: Budgets) -> None:
    """A metric is billed for the hours in which it is sent, so this is silent below 80%."""
    limits = await budgets.limits()
    if limits.instance:
        standing = await budgets.of_instance(Month.current(), limits)
        if standing.level != "ok":
            measure({"BudgetUsed": 100 * share_used(standing)})


def share_used(standing: Standing) -> float:
    """A budget refuses calls a little short of its limit. From then on it counts as used up."""
    share = standing.spent / standing.limit if standing.limit else 0
    return max(share, 1) if standing.level == "stopped" else share
