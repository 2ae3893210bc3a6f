import json
from datetime import datetime, timedelta

from tests.support.provider import Call, Say, rounds
from tests.support.stack import wait_until
from tests.web.steps import add_documents, collection_with

SKILL = """---
name: pump-round
description: How to write up the weekly inspection of the pumps.
---
Open with the pressure, then close the work item.
"""
PROMPT = "Write up this week's pump round."


def post(client, path, **body):
    return client.post(path, json=body).raise_for_status().json()


def wind_back_a_week(stack, schedule_id):
    """Leaves the schedule as it would be had it been made last week, and nothing run since."""
    table = stack.aws("dynamodb")
    key = {"pk": {"S": f"schedule#{schedule_id}"}, "sk": {"S": "schedule"}}
    item = table.get_item(TableName="stepwell", Key=key)["Item"]
    body = json.loads(item["body"]["S"])
    slot = datetime.fromisoformat(body["next_at"]) - timedelta(weeks=1)
    item["body"] = {"S": json.dumps(body | {"next_at": slot.isoformat()})}
    table.put_item(TableName="stepwell", Item=item | {"due_at": {"N": str(slot.timestamp())}})
    return slot


def test_a_weekly_schedule_runs_an_expert_with_a_skill_a_pin_a_memory_and_a_board(stack, provider):
    ada = stack.new_user("Ada")
    ada.post("/api/skills", files={"file": ("SKILL.md", SKILL)}).raise_for_status()
    post(ada, "/api/experts", name="pump-inspector", instructions="Be dry.", skills=["pump-round"])
    post(ada, "/api/memory/facts", text="I read pressures in bar.")
    project = post(ada, "/api/projects", name="Plant")["id"]
    board = f"/api/projects/{project}/items"
    post(ada, board, title="Inspect the pumps")
    collection, documents = collection_with(ada, {"limits.md": "The pressure limit is 7 bar."})
    document = ada.get(f"/api/documents/{documents['limits.md']}").json()
    pin = {"document_id": document["id"], "revision": document["revision"]}
    add_documents(ada, collection, {"limits.md": "The pressure limit is 9 bar."})
    script = rounds(
        Say(calls=[Call("load_skill", {"name": "pump-round"})]),
        Say(calls=[Call("update_work_item", {"number": 1, "status": "done"})]),
        "The pressure limit is 7 bar [1].",
    )
    provider.script(script, role="chat", marker=PROMPT)
    weekly = {"cron": "0 9 * * MON", "timezone": "Asia/Shanghai", "prompt": PROMPT}
    schedule = post(
        ada, "/api/schedules", **weekly, expert="pump-inspector", project_id=project, pins=[pin]
    )

    slot = wind_back_a_week(stack, schedule["id"])
    for _ in range(2):
        stack.aws("lambda").invoke(FunctionName="stepwell-tick", Payload=b"{}")
    (notice,) = wait_until(lambda: ada.get("/api/inbox").json()["items"], what="the result")

    (run,) = ada.get(f"/api/schedules/{schedule['id']}/runs").json()["items"]
    assert datetime.fromisoformat(run["scheduled_for"]) == slot
    assert (notice["kind"], notice["task_id"]) == ("result", run["task_id"])
    first, _, last = [request for request in provider.chats() if PROMPT in request.question]
    for part in ("Be dry.", "weekly inspection", "limit is 7 bar", "I read pressures in bar."):
        assert part in first.system
    assert "9 bar" not in str(last.body)
    assert "Open with the pressure" not in first.system
    assert "Open with the pressure" in last.results[0]
    (citation,) = ada.get(f"/api/tasks/{run['task_id']}").json()["citations"]
    assert citation["revision"] == pin["revision"]
    (item,) = ada.get(board).json()["items"]
    assert (item["status"], item["conversation_id"]) == ("done", run["conversation_id"])
