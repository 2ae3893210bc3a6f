"""The kernels of notebooks, seen from outside. kernel.py is their inside."""

import asyncio
import json
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from .jobs import Job, Refusal
from .processes import Processes

MAX_KERNELS = 4
MAX_MESSAGE = 4_000_000
GRACE_SECONDS = 3
"""How long an interrupted cell may go on before its kernel is ended."""

_PROGRAM = Path(__file__).with_name("kernel.py").read_text("utf-8")


class Kernel:
    def __init__(self, processes: Processes, folder: Path) -> None:
        self.job: Job | None = None
        self.alive = True
        self._socket, theirs = socket.socketpair()
        self._writer: asyncio.StreamWriter | None = None
        with theirs:
            command = [sys.executable, "-P", "-c", _PROGRAM, str(theirs.fileno())]
            self.process = processes.spawn(
                command, folder, self._write, self._exited, [theirs.fileno()]
            )

    async def run(self, code: str, seconds: float) -> Job:
        job = self.job = Job(seconds)
        job.halt = lambda: self._interrupt(job)
        if self._writer is None:
            reader, self._writer = await asyncio.open_connection(
                sock=self._socket, limit=MAX_MESSAGE
            )
            self._listening = asyncio.create_task(self._listen(reader))
        self._writer.write(json.dumps(code).encode() + b"\n")
        return job

    def end(self) -> None:
        self.alive = False
        self.process.kill()

    def _interrupt(self, job: Job) -> None:
        def insist() -> None:
            if not job.ending:
                self.end()

        self.process.kill(signal.SIGINT)
        asyncio.get_running_loop().call_later(GRACE_SECONDS, insist)

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        with suppress(ConnectionError):
            while not reader.at_eof():
                # An interrupt can cut a message short, and a cell can send anything at all.
                with suppress(ValueError, KeyError, TypeError):
                    self._take(await reader.readline())

    def _take(self, line: bytes) -> None:
        message = json.loads(line)
        self.process.drain()
        if self.job is None:
            return
        if "count" in message:
            self.job.end(0 if message["ok"] else 1, message["count"])
            self.job = None
        elif message["output_type"] == "stream":
            self.job.write(message["name"], message["text"])
        else:
            self.job.display(message, len(line))

    def _write(self, name: str, text: str) -> None:
        if self.job:
            self.job.write(name, text)

    def _exited(self, code: int) -> None:
        self.alive = False
        (self._writer or self._socket).close()
        if self.job:
            self.job.end(code or 1, cause="crash")
            self.job = None


class Kernels:
    """One for each notebook, named by its path. It starts in the notebook's folder."""

    def __init__(self, processes: Processes, root: Path) -> None:
        self._processes = processes
        self._root = root
        self._kernels: dict[str, Kernel] = {}

    @property
    def sessions(self) -> set[int]:
        return {kernel.process.pid for kernel in self._kernels.values() if kernel.alive}

    async def run(self, name: str, code: str, seconds: float) -> Job:
        self._kernels = {n: kernel for n, kernel in self._kernels.items() if kernel.alive}
        if name in self._kernels and self._kernels[name].job:
            raise Refusal("This notebook is already running. Wait for it, or interrupt it.")
        # Put back last, so that the first is the one unused for longest.
        kernel = self._kernels.pop(name) if name in self._kernels else self._start(name)
        self._kernels[name] = kernel
        return await kernel.run(code, seconds)

    def interrupt(self, kernel: str) -> None:
        if (found := self._kernels.get(kernel)) and found.job:
            found.job.stop("interrupt")

    def end(self, kernel: str) -> None:
        self.interrupt(kernel)
        if found := self._kernels.pop(kernel, None):
            found.end()

    def _start(self, name: str) -> Kernel:
        if len(self._kernels) >= MAX_KERNELS:
            idle = [n for n, kernel in self._kernels.items() if not kernel.job]
            if not idle:
                raise Refusal(f"{MAX_KERNELS} notebooks are running already. Wait for one.")
            self.end(idle[0])
        return Kernel(self._processes, (self._root / name).parent)
