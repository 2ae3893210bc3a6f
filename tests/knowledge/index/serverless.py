"""Makes a plain OpenSearch look like OpenSearch Serverless.

It takes only signed requests to the routes that Serverless has, refreshes by itself, and speaks
k-NN, which it turns into exact scoring because the server behind it has no such plugin.
"""

import json
import re
from contextlib import asynccontextmanager

import httpx2
import numpy as np
from aiohttp import web
from aiohttp.test_utils import TestServer

from stepwell.knowledge.index.opensearch import requests

ROUTES = re.compile(r"/[^_/][^/]*(/_(mapping|bulk|search|count))?")
SIGNED = re.compile(r"AWS4-HMAC-SHA256 Credential=test/\d{8}/eu-west-1/aoss/aws4_request,")


@asynccontextmanager
async def serverless(url):
    async def relay(request):
        signed = SIGNED.match(request.headers.get("Authorization", ""))
        if not signed or "x-amz-content-sha256" not in request.headers:
            return web.Response(status=403)
        if not ROUTES.fullmatch(request.path) or "refresh" in request.query:
            return web.Response(status=404)
        body = await request.read()
        if request.method == "PUT":
            body = json.dumps(_definition(json.loads(body)))
        elif request.path.endswith("_search"):
            body = json.dumps(_search(json.loads(body)))
        reply = await server.request(request.method, request.raw_path, content=body)
        return web.Response(status=reply.status_code, body=reply.content, headers=as_json)

    as_json = {"Content-Type": "application/json"}
    app = web.Application(client_max_size=10 << 20)
    app.router.add_route("*", "/{path:.*}", relay)
    server = httpx2.AsyncClient(base_url=url, headers=as_json, timeout=60)
    async with server, TestServer(app, host="127.0.0.1") as front:
        yield str(front.make_url(""))


def _definition(body):
    fields = body["mappings"]["properties"]
    assert body["settings"] == {"index": {"knn": True}}
    assert fields["vector"] == {
        "type": "knn_vector",
        "dimension": body["mappings"]["_meta"]["width"],
    }
    fields["vector"] = {"type": "float", "index": False}
    fields["codes"]["doc_values"] = True
    return body | {"settings": {"index": {"refresh_interval": "50ms"}}}


def _search(body):
    assert "script_score" not in body["query"]
    if knn := body["query"].get("knn", {}).get("vector"):
        layout = requests.Layout(len(knn["vector"]), knn=False)
        body["query"] = requests.vector_search(np.array(knn["vector"]), 0, (), layout)["query"]
        body["query"]["script_score"]["query"] = knn.get("filter", {"match_all": {}})
    return body
