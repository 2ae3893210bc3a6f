"""AgentCore Code Interpreter: sessions, and the commands and files in them."""

import asyncio
from collections.abc import Mapping
from typing import Any

from botocore.exceptions import ClientError

from stepwell.errors import Unavailable
from stepwell.services.aws import Aws, code_of, reaching

SERVICE = "bedrock-agentcore"
TITLE = "The code interpreter"
TRIES = 6


class SessionEnded(Unavailable):
    """It timed out, or was stopped."""


class Interpreter:
    def __init__(self, aws: Aws, identifier: str) -> None:
        self._aws = aws
        self._identifier = identifier

    async def start(self, name: str, seconds: int) -> str:
        """The id of a new session, which ends after `seconds` whatever it is doing."""
        client = await self._aws.client(SERVICE)
        with reaching(TITLE):
            reply = await client.start_code_interpreter_session(
                codeInterpreterIdentifier=self._identifier, name=name, sessionTimeoutSeconds=seconds
            )
        return str(reply["sessionId"])

    async def stop(self, session_id: str) -> None:
        client = await self._aws.client(SERVICE)
        with reaching(TITLE):
            try:
                await client.stop_code_interpreter_session(
                    codeInterpreterIdentifier=self._identifier, sessionId=session_id
                )
            except ClientError as error:
                if not _says_ended(error) and _code(error) != "conflictexception":
                    raise

    async def run(self, session_id: str, command: str) -> str:
        """The standard output of a short command."""
        result = await self._invoke(session_id, "executeCommand", command=command)
        return str(result.get("structuredContent", {}).get("stdout", ""))

    async def launch(self, session_id: str, command: str) -> None:
        _check(await self._invoke(session_id, "startCommandExecution", command=command))

    async def write(self, session_id: str, files: Mapping[str, bytes]) -> None:
        content = [{"path": path, "blob": data} for path, data in files.items()]
        _check(await self._invoke(session_id, "writeFiles", content=content))

    async def take(self, session_id: str, path: str) -> bytes:
        """Reads a file, and removes it."""
        result = _check(await self._invoke(session_id, "readFiles", paths=[path]))
        await self._invoke(session_id, "removeFiles", paths=[path])
        resources = [block["resource"] for block in result["content"] if "resource" in block]
        return b"".join(part.get("blob") or part.get("text", "").encode() for part in resources)

    async def _invoke(self, session_id: str, tool: str, **arguments: object) -> dict[str, Any]:
        client = await self._aws.client(SERVICE)
        for attempt in range(TRIES):
            with reaching(TITLE):
                try:
                    reply = await client.invoke_code_interpreter(
                        codeInterpreterIdentifier=self._identifier,
                        sessionId=session_id,
                        name=tool,
                        arguments=arguments,
                    )
                    results = [e["result"] async for e in reply["stream"] if "result" in e]
                    return results[-1] if results else {"isError": True}
                except ClientError as error:
                    if _says_ended(error):
                        raise SessionEnded("The sandbox's session has ended.") from error
                    if _code(error) not in ("conflictexception", "throttlingexception"):
                        raise
            await asyncio.sleep(0.1 * 2**attempt)
        raise Unavailable(f"{TITLE} is too busy. Try again in a moment.")


def _code(error: ClientError) -> str:
    """An error inside the stream has the same name, with a small first letter."""
    return code_of(error).lower()


def _says_ended(error: ClientError) -> bool:
    # Our requests are always well formed, so what can be invalid about one is its session.
    return _code(error) in ("resourcenotfoundexception", "validationexception")


def _check(result: dict[str, Any]) -> dict[str, Any]:
    if result.get("isError"):
        said = " ".join(block.get("text", "") for block in result.get("content", []))
        raise Unavailable(f"{TITLE} failed: {said[:300]}")
    return result
