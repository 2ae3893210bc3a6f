"""A narrowed query is held against the same query with the whole partition in view."""

import random

from stepwell.local.emulator.window import Window

LETTERS = "ab#é字😀"
BETWEEN = "pk = :pk AND sk BETWEEN :low AND :high"


def word(rng):
    return "".join(rng.choices(LETTERS, k=rng.randint(1, 2)))


def random_query(rng):
    low, high = sorted([word(rng), word(rng)])
    values = {":pk": {"S": "window"}}
    bounds = {":low": {"S": low}, ":high": {"S": high}}
    query = rng.choice(
        [
            {"KeyConditionExpression": "pk = :pk"},
            {"KeyConditionExpression": BETWEEN, "ExpressionAttributeValues": values | bounds},
            {"KeyConditionExpression": "listed_in = :pk", "IndexName": "listing"},
        ]
    )
    paging = {"Limit": rng.randint(1, 20), "ScanIndexForward": rng.random() < 0.5}
    return {"TableName": "stepwell", "ExpressionAttributeValues": values, **paging, **query}


def test_narrowing_changes_no_page(stack):
    rng, table = random.Random(7), stack.aws("dynamodb")
    for _ in range(60):
        listing = {"listed_in": {"S": "window"}, "listed_as": {"S": rng.choice(LETTERS)}}
        item = {"pk": {"S": "window"}, "sk": {"S": word(rng)}, **listing}
        table.put_item(TableName="stepwell", Item=item)

    def pages(query):
        replies = table.get_paginator("query").paginate(**query)
        return [(reply["Items"], reply.get("LastEvaluatedKey")) for reply in replies]

    for query in (random_query(rng) for _ in range(40)):
        whole = query | {"KeyConditionExpression": query["KeyConditionExpression"] + " "}
        assert Window.of(query) and not Window.of(whole)
        assert pages(query) == pages(whole)


def test_a_page_of_a_long_log_needs_few_of_its_items():
    values = {":pk": {"S": "log"}, ":low": {"S": "0500"}, ":high": {"S": "9999"}}
    query = {"KeyConditionExpression": BETWEEN, "ExpressionAttributeValues": values, "Limit": 2}
    assert Window.of(query).select({n: f"{n:04}" for n in range(1000)}) == [500, 501, 502]
