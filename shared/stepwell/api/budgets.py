"""Monthly budgets, and what has been spent against them."""

from typing import Annotated

from fastapi import APIRouter, Query

from stepwell.accounts.budgets import BudgetLevel, RoleSpend, Standing, UserSpend
from stepwell.accounts.limits import Amount, Limits
from stepwell.accounts.spending import Month
from stepwell.api.bodies import Body
from stepwell.api.callers import Admin, App, Caller
from stepwell.services.records import Page, Value

router = APIRouter(prefix="/api", tags=["budgets"])

MonthName = Annotated[str | None, Query(pattern=r"^\d{4}-(0[1-9]|1[0-2])$")]


class MyBudget(Standing):
    month: str
    currency: str
    instance_level: BudgetLevel
    """How the budget that everyone shares stands."""


class BudgetForm(Body):
    instance: Amount | None
    per_user: Amount | None
    """For each user who has no limit of their own."""


class UserBudgetForm(Body):
    limit: Amount | None
    """Null puts the user back on the default."""


class BudgetReport(Value):
    month: str
    currency: str
    instance: Standing
    per_user: float | None
    roles: list[RoleSpend]
    problem: str | None
    """Why no budget can be set now or, if one is, why it can't count."""


@router.get("/budget")
async def my_budget(app: App, user: Caller) -> MyBudget:
    """The caller's spending this month. The level is `warning` from 80% of the limit."""
    budgets, month = app.core.budgets, Month.current()
    limits = await budgets.limits()
    return MyBudget(
        **(await budgets.of_user(month, limits, user.id)).model_dump(),
        month=month.name,
        currency=(await app.core.gateway.routing()).config.currency,
        instance_level=(await budgets.of_instance(month, limits)).level,
    )


@router.get("/budgets")
async def budget_report(app: App, admin: Admin, month: MonthName = None) -> BudgetReport:
    """The instance's spending in a month, by role, against today's limits."""
    budgets, period = app.core.budgets, Month(month) if month else Month.current()
    limits, routing = await budgets.limits(), await app.core.gateway.routing()
    return BudgetReport(
        month=period.name,
        currency=routing.config.currency,
        instance=await budgets.of_instance(period, limits),
        per_user=limits.per_user,
        roles=await budgets.by_role(period),
        problem=routing.budget_problem(),
    )


@router.put("/budgets")
async def set_budgets(form: BudgetForm, app: App, admin: Admin) -> BudgetReport:
    def edit(limits: Limits) -> None:
        limits.instance, limits.per_user = form.instance, form.per_user

    await app.core.budgets.change(app.core.settings, edit)
    return await budget_report(app, admin)


@router.get("/budgets/users")
async def spend_by_user(
    app: App, admin: Admin, month: MonthName = None, cursor: str | None = None
) -> Page[UserSpend]:
    budgets, period = app.core.budgets, Month(month) if month else Month.current()
    users = await app.core.users.page(cursor)
    rows = await budgets.by_user(period, await budgets.limits(), users.items)
    return Page(items=rows, next=users.next)


@router.put("/budgets/users/{user_id}")
async def set_user_budget(user_id: str, form: UserBudgetForm, app: App, admin: Admin) -> UserSpend:
    budgets, user = app.core.budgets, await app.core.users.get(user_id)

    def edit(limits: Limits) -> None:
        limits.users.pop(user.id, None)
        if form.limit:
            limits.users[user.id] = form.limit

    await budgets.change(app.core.settings, edit)
    return (await budgets.by_user(Month.current(), await budgets.limits(), [user]))[0]
