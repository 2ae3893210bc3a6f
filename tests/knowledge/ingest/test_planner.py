import json
import random
from pathlib import Path

from stepwell.knowledge.ingest.planner import HORIZON, share_out
from stepwell.knowledge.ingest.steps import Lane, Pace, Plan
from stepwell.knowledge.library.jobs import Batch, Item, Job, Retire
from stepwell.knowledge.library.packs import Span
from stepwell.services.records import new_id

MACHINE = json.loads((Path(__file__).parents[3] / "statemachines/ingest.asl.json").read_text())


def job(kind, size=100):
    item = Item(document_id="d", revision="r", path="a.md", original=Span(key="k", size=size))
    work = Retire(revisions=()) if kind == "retire" else Batch(kind=kind, items=(item,))
    return Job(collection_id="c", user_id="u", work=work)


def test_every_job_gets_one_lane_and_the_writers_share_theirs():
    chance = random.Random(0)
    for _ in range(200):
        kinds = chance.choices(["read", "embed", "commit", "retire"], k=chance.randrange(12))
        jobs = [job(kind, chance.choice([100, 10**6])) for kind in kinds]
        most = chance.choice([2, 8])
        lanes = share_out(jobs, most)
        assert sorted(each.id for lane in lanes for each in lane) == sorted(j.id for j in jobs)
        assert all(lanes) and len(lanes) <= most
        assert sum(any(each.is_writers for each in lane) for lane in lanes) <= 1


def test_light_work_takes_one_worker_and_goes_before_heavy():
    assert len(share_out([job("read"), job("embed"), job("commit")], 8)) == 1
    heavy, light = [job("read", 10**6) for _ in range(6)], job("read")
    assert share_out([*heavy, light], 2)[0][0] is light


def test_an_execution_stays_inside_the_limits_of_step_functions():
    pace = Pace()
    assert MACHINE["States"]["Wave"]["MaxConcurrency"] >= pace.lanes
    # Plan with each retry, the choice, the map, and in each lane a task that fails and a wait.
    retries = MACHINE["States"]["Plan"]["Retry"][0]["MaxAttempts"]
    events = (5 + 3 * retries) + 2 + 4 + pace.lanes * (2 + 5 + 2)
    assert events * (pace.waves_per_run + 1) < 25_000

    ids = {"collection_id": new_id(), "run": new_id()}
    lane = Lane(**ids, jobs=[f"{new_id()}.{new_id()}-join"] * HORIZON)
    assert len(Plan(**ids, next="work", lanes=[lane]).model_dump_json()) < 32_000
