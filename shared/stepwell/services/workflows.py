"""Starts state machines. Nothing reads an execution back: the table is the truth."""

from contextlib import suppress

from pydantic import BaseModel

from stepwell.services.aws import Aws, reaching


class Workflow:
    def __init__(self, aws: Aws, machine: str) -> None:
        self._aws = aws
        self._machine = machine

    async def start(self, name: str, state: BaseModel) -> None:
        """Starts an execution, unless one has had this name (80 of `A-Za-z0-9_-` at most)."""
        client = await self._aws.client("stepfunctions")
        with reaching("The workflow service"), suppress(client.exceptions.ExecutionAlreadyExists):
            await client.start_execution(
                stateMachineArn=self._machine, name=name, input=state.model_dump_json()
            )
