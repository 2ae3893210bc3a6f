"""A stdio server of the 2024 protocol, which most servers in use still speak. It pages its list."""

import json
import sys


def result(method, params):
    if method == "initialize":
        info = {"name": "old", "version": "1"}
        return {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": info}
    if method == "tools/list":
        last = params.get("cursor")
        tool = {"name": "second" if last else "first", "inputSchema": {"type": "object"}}
        return {"tools": [tool]} | ({} if last else {"nextCursor": "2"})
    if method == "tools/call":
        return {"content": [{"type": "text", "text": f"{params['name']} 完成"}]}
    return None


for line in sys.stdin:
    if "id" in (request := json.loads(line)):
        found = result(request["method"], request.get("params") or {})
        reply = {"result": found} if found else {"error": {"code": -32601, "message": "Unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
