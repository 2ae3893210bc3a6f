"""Answers requests: `{"do": name, ...arguments}`, in JSON."""

import asyncio
import inspect
import json
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .cells import Kernels
from .jobs import Job, Json, Refusal
from .processes import Limits, Processes
from .tree import Tree

MAX_LINE = 16_000_000
WATCH_SECONDS = 0.1
JOBS_KEPT = 16


class Server:
    def __init__(self, root: Path, limits: Limits) -> None:
        self._root = root
        self._processes = Processes(limits)
        self._kernels = Kernels(self._processes, root)
        self._jobs: dict[str, Job] = {}
        tree = Tree(root)
        self._verbs: dict[str, Callable[..., Any]] = {
            "ping": dict,
            "command": self._command,
            "cell": self._cell,
            "follow": self._follow,
            "interrupt": self._interrupt,
            "interrupt_kernel": self._kernels.interrupt,
            "end_kernel": self._kernels.end,
            "walk": tree.walk,
            "upload": tree.upload,
            "download": tree.download,
            "remove": tree.remove,
            "settle": tree.settle,
        }

    def begin(self) -> None:
        # A first process gets only the signals that it handles, so commands can't end this one.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        asyncio.get_running_loop().add_signal_handler(signal.SIGCHLD, self._processes.reap)
        self._watch()

    async def answer(self, request: bytes) -> bytes:
        arguments = json.loads(request)
        try:
            reply = self._verbs[arguments.pop("do")](**arguments)
            reply = await reply if inspect.isawaitable(reply) else reply
        except (Refusal, OSError, ValueError) as error:
            reply = {"refused": str(error)}
        return json.dumps(reply or {}).encode()

    def _command(self, job_id: str, command: str, seconds: float) -> None:
        if "\0" in command:
            raise Refusal("A command can't hold the character NUL.")
        job = Job(seconds)

        def ended(code: int) -> None:
            job.end(code)
            self._end_strays()

        # An argument can't be long, so the shell reads a long command from a file.
        script = Path(f"/tmp/command-{job_id}.sh")
        if long := len(command) > 20_000:
            script.write_text(command)
        arguments = ["sh", str(script)] if long else ["sh", "-c", command]
        process = self._processes.spawn(arguments, self._root, job.write, ended)
        job.halt = process.kill
        self._keep(job_id, job)

    async def _cell(self, job_id: str, kernel: str, code: str, seconds: float) -> None:
        self._keep(job_id, await self._kernels.run(kernel, code, seconds))

    async def _follow(self, job_id: str, after: int, wait: float) -> Json:
        if job_id not in self._jobs:
            raise Refusal("The sandbox no longer knows this run.")
        return await self._jobs[job_id].follow(after, wait)

    def _interrupt(self, job_id: str) -> None:
        if job := self._jobs.get(job_id):
            job.stop("interrupt")

    def _keep(self, job_id: str, job: Job) -> None:
        for old in [name for name, kept in self._jobs.items() if kept.ending][:-JOBS_KEPT]:
            del self._jobs[old]
        self._jobs[job_id] = job

    def _watch(self) -> None:
        asyncio.get_running_loop().call_later(WATCH_SECONDS, self._watch)
        if cause := self._processes.excess(self._root):
            for job in self._jobs.values():
                job.stop(cause)
            self._processes.kill_all()
        self._end_strays()

    def _end_strays(self) -> None:
        """What a command leaves running could change files that nobody would then save."""
        if all(job.ending for job in self._jobs.values()):
            self._processes.kill_all(spare=self._kernels.sessions)
