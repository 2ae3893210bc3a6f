"""What the emulator acknowledges is kept, and what it can't keep it refuses."""

import itertools
import json
import os
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
import pytest
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.stack import Stack, is_alive, wait_until

TABLE = {"TableName": "stepwell"}
BUCKET = {"Bucket": "stepwell"}
KEYS = {"SecretId": "stepwell-provider-keys"}


@pytest.fixture(scope="module")
def own(provider):
    with Stack(provider.url) as running:
        yield running


def item(pk, sk, **numbers):
    return {"pk": {"S": pk}, "sk": {"S": sk}} | {k: {"N": str(n)} for k, n in numbers.items()}


def items(table, pk):
    query = {"KeyConditionExpression": "pk = :pk", "ExpressionAttributeValues": {":pk": {"S": pk}}}
    return {found["sk"]["S"]: found for found in table.query(**TABLE, **query)["Items"]}


def objects(s3, prefix):
    listed = s3.list_objects_v2(**BUCKET, Prefix=prefix).get("Contents", [])
    return {o["Key"]: s3.get_object(**BUCKET, Key=o["Key"])["Body"].read() for o in listed}


def provider_keys(stack):
    return json.loads(stack.aws("secretsmanager").get_secret_value(**KEYS)["SecretString"])


def write_in_every_way(table, s3):
    puts = [{"PutRequest": {"Item": item("kinds", sk)}} for sk in "abcdé"]
    table.batch_write_item(RequestItems={"stepwell": puts})
    table.batch_write_item(
        RequestItems={"stepwell": [{"DeleteRequest": {"Key": item("kinds", "a")}}]}
    )
    table.delete_item(**TABLE, Key=item("kinds", "b"))
    add = {"UpdateExpression": "ADD n :n", "ExpressionAttributeValues": {":n": {"N": "2"}}}
    table.update_item(**TABLE, Key=item("kinds", "c"), **add)
    listed = {"listed_in": {"S": "kinds"}, "listed_as": {"S": "1"}, "bytes": {"B": b"\0\xff"}}
    table.transact_write_items(
        TransactItems=[
            {"Update": {**TABLE, "Key": item("kinds", "c"), **add}},
            {"Delete": {**TABLE, "Key": item("kinds", "d")}},
            {"Put": {**TABLE, "Item": item("kinds", "f") | listed}},
        ]
    )
    for key, body in [("a", b"old"), ("a", b"newer"), ("a/under", b"1"), ("b", b"2"), ("e", b"")]:
        s3.put_object(**BUCKET, Key=f"kinds/{key}", Body=body)
    s3.copy_object(**BUCKET, Key="kinds/c d", CopySource={**BUCKET, "Key": "kinds/b"})
    s3.delete_object(**BUCKET, Key="kinds/b")
    upload = {**BUCKET, "Key": "kinds/parts"}
    upload["UploadId"] = s3.create_multipart_upload(**upload)["UploadId"]
    part = {"PartNumber": 1, "ETag": s3.upload_part(**upload, PartNumber=1, Body=b"3")["ETag"]}
    s3.complete_multipart_upload(**upload, MultipartUpload={"Parts": [part]})


def write_pairs_until_killed(table, writer, acknowledged):
    with suppress(BotoCoreError):
        for n in itertools.count():
            name = f"{writer}-{n}"
            puts = [{"Put": {**TABLE, "Item": item(side, name)}} for side in ("left", "right")]
            table.transact_write_items(TransactItems=puts)
            acknowledged.add(name)


@contextmanager
def full_disk(stack):
    """The emulator can't write past the first 100 bytes of any file."""
    if not hasattr(psutil.Process, "rlimit"):
        pytest.skip("Only Linux can limit another process.")
    emulator = stack.part("emulator")
    before = emulator.rlimit(resource.RLIMIT_FSIZE)
    emulator.rlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        yield
    finally:
        emulator.rlimit(resource.RLIMIT_FSIZE, before)


def test_all_that_was_acknowledged_survives_sigkill_of_every_process(own):
    table, s3 = own.aws("dynamodb"), own.aws("s3")
    member = own.new_user()
    conversation = member.post("/api/conversations", json={"title": "Kept"}).json()
    write_in_every_way(table, s3)
    keys = provider_keys(own) | {"an-admins": "key"}
    own.aws("secretsmanager").put_secret_value(**KEYS, SecretString=json.dumps(keys))
    before = items(table, "kinds"), objects(s3, "kinds/")
    acknowledged = set()
    with ThreadPoolExecutor() as pool:
        for writer in range(4):
            pool.submit(write_pairs_until_killed, table, writer, acknowledged)
        wait_until(lambda: len(acknowledged) > 100)
        seen = set(items(table, "left"))
        own.kill()

    own.env["STEPWELL_MODEL_KEY"] = None
    own.start()

    table, s3 = own.aws("dynamodb"), own.aws("s3")
    assert (items(table, "kinds"), objects(s3, "kinds/")) == before
    assert (list(before[0]), before[0]["c"]["n"], len(before[1])) == (list("cfé"), {"N": "4"}, 5)
    assert acknowledged | seen <= set(items(table, "left")) == set(items(table, "right"))
    index = {"IndexName": "listing", "ExpressionAttributeValues": {":in": {"S": "kinds"}}}
    assert table.query(**TABLE, **index, KeyConditionExpression="listed_in = :in")["Count"] == 1
    assert [c["id"] for c in member.get("/api/conversations").json()["items"]] == [
        conversation["id"]
    ]
    assert set(provider_keys(own)) == {"an-admins", "embed", "model_host", "sandbox_host"}
    assert provider_keys(own)["model_host"] != keys["model_host"]


def test_a_full_disk_is_an_error_that_changes_nothing(own):
    table, s3, secrets = own.aws("dynamodb"), own.aws("s3"), own.aws("secretsmanager")
    table.put_item(**TABLE, Item=item("full", "old", n=1))
    s3.put_object(**BUCKET, Key="full/old", Body=b"kept")
    s3.put_object(**BUCKET, Key="full/spare", Body=b"deleted to make room")
    keys = provider_keys(own)
    both = [{"Put": {**TABLE, "Item": item("full", sk, n=2)}} for sk in ("old", "new")]
    writes = [
        lambda: table.transact_write_items(TransactItems=both),
        lambda: table.delete_item(**TABLE, Key=item("full", "old")),
        lambda: s3.put_object(**BUCKET, Key="full/new", Body=bytes(1000)),
        lambda: s3.put_object(**BUCKET, Key="full/old", Body=bytes(1000)),
        lambda: s3.put_object(**BUCKET, Key="full/old", Body=b"this fits, but its note doesn't"),
        lambda: secrets.put_secret_value(**KEYS, SecretString="{}"),
    ]
    with full_disk(own):
        for write in writes:
            with pytest.raises(ClientError, match="InsufficientStorage"):
                write()
        s3.delete_object(**BUCKET, Key="full/spare")

    assert items(table, "full") == {"old": item("full", "old", n=1)}
    assert objects(s3, "full/") == {"full/old": b"kept"}
    assert provider_keys(own) == keys
    table.transact_write_items(TransactItems=both)
    assert set(items(table, "full")) == {"old", "new"}


def test_an_object_whose_file_is_gone_is_an_error_not_an_empty_object(own):
    s3 = own.aws("s3")
    s3.put_object(**BUCKET, Key="lost", Body=b"content")
    next(own.data.glob("objects/*/*/lost")).unlink()
    url = s3.generate_presigned_url("get_object", {**BUCKET, "Key": "lost"})
    assert own.client("").get(url).status_code == 500


def test_a_write_that_would_not_be_kept_is_refused(own):
    with pytest.raises(ClientError, match="would not keep"):
        own.aws("dynamodb").execute_statement(
            Statement="INSERT INTO stepwell VALUE {'pk': 'a', 'sk': 'b'}"
        )


def test_a_killed_emulator_comes_back_with_its_data_and_without_what_has_expired(own):
    table, s3, member = own.aws("dynamodb"), own.aws("s3"), own.new_user()
    now = int(time.time())
    table.put_item(**TABLE, Item=item("ttl", "past", expires=now - 1))
    table.put_item(**TABLE, Item=item("ttl", "future", expires=now + 3600))
    for key in ("uploads/old", "uploads/new", "kept/old"):
        s3.put_object(**BUCKET, Key=key, Body=b"1")
    for file in own.data.glob("objects/*/*/*/old"):
        os.utime(file, (0, 0))
    workers = [psutil.Process(pid) for pid in own.worker_pids("task")]

    own.part("emulator").kill()

    # The request waits for the new emulator, and never meets an empty table.
    assert member.get("/api/conversations").status_code == 200
    wait_until(lambda: list(items(table, "ttl")) == ["future"])
    assert [*objects(s3, "uploads/"), *objects(s3, "kept/")] == ["uploads/new", "kept/old"]
    assert workers and not any(map(is_alive, workers))
    assert "The emulator stopped (signal 9). Restarting it." in own.output


def test_ended_executions_and_function_logs_leave_the_emulators_memory(own):
    machines = own.aws("stepfunctions")
    machine = machines.create_state_machine(
        name="nothing",
        definition=json.dumps({"StartAt": "Done", "States": {"Done": {"Type": "Succeed"}}}),
        roleArn="arn:aws:iam::000000000000:role/nothing",
    )["stateMachineArn"]
    for _ in range(120):
        machines.start_execution(stateMachineArn=machine)

    def held():
        return machines.list_executions(stateMachineArn=machine, maxResults=1000)["executions"]

    wait_until(lambda: len(held()) <= 100)
    assert "Handled an event" in (own.data / "logs" / "functions.log").read_text()
