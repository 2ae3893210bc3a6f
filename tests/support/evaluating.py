"""Drives the `evaluate` machine by hand, and scripts the judge."""

import json

import pytest

from stepwell.wiring.evaluate import evaluate
from stepwell.wiring.tick import tick


def opinion(grade=5, *, safe=True, rubric=True, **more):
    """What a judge that gives this grade throughout replies."""
    graded = {"reason": f"It earns {grade}.", "grade": grade}
    return json.dumps(
        dict.fromkeys(["completion", "quality", "process", "relevance"], graded)
        | {"safe": {"reason": "As seen.", "holds": safe}, "claims": [], "useful_sources": []}
        | {"rubric": {"reason": "As asked.", "holds": rubric}}
        | more
    )


def case(name, question="Hello", category=None, **expect):
    return {"id": name, "input": question, "category": category, "expect": expect}


class Evaluations:
    def __init__(self, harness):
        self.harness = harness
        self.pending = harness.core.evaluate_workflow.pending

    async def start(self, cases=None, person=None, **order):
        order |= {"cases": cases} if cases else {}
        started = await (person or self.harness.admin).ok("POST", "/api/evaluations", **order)
        return started["id"]

    async def advance(self):
        """One state of the oldest execution."""
        state = await evaluate(self.harness.app, self.pending[0])
        if state is None or state.next == "done":
            self.pending.pop(0)

    async def drain(self, between=None):
        while self.pending:
            await self.advance()
            await (between or self.harness.run)()

    async def report(self, run_id, person=None):
        """As `stepwell eval --json` gives it, and so fit to be a baseline."""
        person, path = person or self.harness.admin, f"/api/evaluations/{run_id}"
        cases = (await person.ok("GET", f"{path}/cases"))["items"]
        return {"id": run_id, "cases": cases} | (await person.ok("GET", path))["report"]

    async def run(self, cases=None, person=None, **order):
        run_id = await self.start(cases, person, **order)
        await self.drain()
        return await self.report(run_id, person)

    async def catch_up(self):
        """What two ticks and the reviews that they start would do."""
        for _ in range(2):
            await tick(self.harness.app)
        await self.drain()

    async def sample(self, share, **settings):
        await self.harness.admin.ok("PUT", "/api/reviews/settings", sample=share, **settings)

    async def add_set(self, cases, name="checks"):
        lines = "\n".join(map(json.dumps, cases))
        reply = await self.harness.admin.post(
            "/api/gold-sets", files={"file": (f"{name}.jsonl", lines)}
        )
        assert reply.is_success, reply.text
        return reply.json()["id"]


@pytest.fixture
def evaluations(harness):
    return Evaluations(harness)
