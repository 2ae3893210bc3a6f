"""AgentCore Code Interpreter's three calls on loopback, checked against botocore's API model.

Each session is a real sandbox, so the guest and its relay really run.
"""

import asyncio
import base64
import json
import secrets
import struct
import zlib
from contextlib import asynccontextmanager
from functools import cache

from aiohttp import web
from botocore.session import Session
from botocore.validate import validate_parameters

from stepwell.errors import Unavailable
from stepwell.workspace.sandbox.sandbox import Upload

SESSION_HEADER = "x-amzn-code-interpreter-session-id"


@cache
def operation(name):
    return Session().get_service_model("bedrock-agentcore").operation_model(name)


def check(name, request, body, **fields):
    call = {"codeInterpreterIdentifier": request.match_info["interpreter"], **body, **fields}
    validate_parameters(call, operation(name).input_shape)


def event(result):
    """One message of an event stream."""
    shape = operation("InvokeCodeInterpreter").output_shape.members["stream"].members["result"]
    validate_parameters(result, shape)
    fields = {":message-type": "event", ":event-type": "result"}
    headers = b"".join(
        struct.pack(f">B{len(k)}sBH{len(v)}s", len(k), k.encode(), 7, len(v), v.encode())
        for k, v in fields.items()
    )
    payload = json.dumps(result).encode()
    message = struct.pack(">II", len(headers) + len(payload) + 16, len(headers))
    message += struct.pack(">I", zlib.crc32(message)) + headers + payload
    return message + struct.pack(">I", zlib.crc32(message))


class CodeInterpreter:
    def __init__(self, machines):
        self.machines = machines
        self.sessions = {}
        self.tasks = []

    async def start(self, request):
        check("StartCodeInterpreterSession", request, await request.json())
        session_id = secrets.token_hex(8)
        self.sessions[session_id] = await self.machines.open(session_id)
        return web.json_response({"sessionId": session_id})

    async def stop(self, request):
        session_id = request.query["sessionId"]
        check("StopCodeInterpreterSession", request, await request.json(), sessionId=session_id)
        if session_id not in self.sessions:
            return _not_found()
        await self.sessions.pop(session_id).close()
        return web.json_response({"sessionId": session_id})

    async def invoke(self, request):
        body, session_id = await request.json(), request.headers[SESSION_HEADER]
        check("InvokeCodeInterpreter", request, body, sessionId=session_id)
        assert body["name"] in operation("InvokeCodeInterpreter").input_shape.members["name"].enum
        try:
            result = await self._use(self.sessions[session_id], body["name"], **body["arguments"])
        except (KeyError, Unavailable):
            return _not_found()
        return web.Response(body=event({"content": []} | result))

    async def _use(self, machine, tool, command=None, content=(), paths=()):
        printed = []
        match tool:
            case "executeCommand":
                ending = await machine.exec(command, 30, printed.append)
                stdout = "".join(part.text for part in printed if part.name == "stdout")
                return {"structuredContent": {"stdout": stdout, "exitCode": ending.exit_code}}
            case "startCommandExecution":
                self.tasks.append(asyncio.create_task(machine.exec(command, 600, printed.append)))
            case "writeFiles":
                files = (Upload(f["path"], "given", base64.b64decode(f["blob"])) for f in content)
                assert not await machine.upload(each_of(files))
            case "readFiles":
                blobs = [
                    base64.b64encode(file.data).decode() async for file in machine.download(paths)
                ]
                resources = [{"type": "blob", "blob": blob} for blob in blobs]
                return {"content": [{"type": "resource", "resource": r} for r in resources]}
            case "removeFiles":
                await machine.exec(f"rm {' '.join(paths)}", 30, printed.append)
        return {}


def _not_found():
    headers = {"x-amzn-errortype": "ResourceNotFoundException"}
    return web.json_response({"message": "No such session"}, status=404, headers=headers)


async def each_of(items):
    for item in items:
        yield item


@asynccontextmanager
async def interpreting(machines):
    service, app = CodeInterpreter(machines), web.Application(client_max_size=10**8)
    base = "/code-interpreters/{interpreter}"
    app.router.add_put(f"{base}/sessions/start", service.start)
    app.router.add_put(f"{base}/sessions/stop", service.stop)
    app.router.add_post(f"{base}/tools/invoke", service.invoke)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    service.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield service
    finally:
        for task in service.tasks:
            task.cancel()
        await asyncio.gather(*service.tasks, return_exceptions=True)
        await runner.cleanup()
