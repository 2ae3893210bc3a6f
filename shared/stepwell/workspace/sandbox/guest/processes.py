"""Starts processes, reads what they print, and keeps them within the limits."""

import asyncio
import codecs
import os
import signal
import subprocess
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

NICENESS = 10
"""So that the watch, and the rest of the machine, get their turn during a runaway."""
PIPE_BYTES = 1 << 20

OnText = Callable[[str, str], None]
"""Takes the stream's name, and the text."""


class Limits(NamedTuple):
    memory: int
    processes: int
    files: int


class Running(NamedTuple):
    pid: int
    parent: int
    session: int
    resident: int


class Process:
    """A child in a session of its own."""

    def __init__(
        self, child: "subprocess.Popen[bytes]", on_text: OnText, on_exit: Callable[[int], None]
    ) -> None:
        assert child.stdout and child.stderr
        self.pid = child.pid
        self._child = child
        self._on_text = on_text
        self._on_exit = on_exit
        self._pipes = {"stdout": child.stdout, "stderr": child.stderr}
        self._decoders = {n: codecs.getincrementaldecoder("utf-8")("replace") for n in self._pipes}
        for name, pipe in self._pipes.items():
            os.set_blocking(pipe.fileno(), False)
            asyncio.get_running_loop().add_reader(pipe, self._read, name, pipe)

    def kill(self, number: int = signal.SIGKILL) -> None:
        if self._child.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, number)

    def drain(self) -> None:
        for name, pipe in list(self._pipes.items()):
            self._read(name, pipe)

    def exited(self, code: int) -> None:
        self.kill()
        self._child.returncode = code
        self.drain()
        for name in list(self._pipes):
            self._close(name)
        self._on_exit(code if code >= 0 else 128 - code)

    def _read(self, name: str, pipe: IO[bytes]) -> None:
        with suppress(BlockingIOError):
            data = os.read(pipe.fileno(), PIPE_BYTES)
            if text := self._decoders[name].decode(data, final=not data):
                self._on_text(name, text)
            if not data:
                self._close(name)

    def _close(self, name: str) -> None:
        with self._pipes.pop(name) as pipe:
            asyncio.get_running_loop().remove_reader(pipe)


class Processes:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._children: dict[int, Process] = {}
        self._any_alive = False
        self._files_before = 0

    def spawn(
        self,
        command: Sequence[str],
        folder: Path,
        on_text: OnText,
        on_exit: Callable[[int], None],
        share: Sequence[int] = (),
    ) -> Process:
        child = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=share,
            start_new_session=True,
            preexec_fn=partial(os.nice, NICENESS),
        )
        self._any_alive = True
        self._children[child.pid] = Process(child, on_text, on_exit)
        return self._children[child.pid]

    def reap(self) -> None:
        """Orphans come to this process too."""
        try:
            while (found := os.waitpid(-1, os.WNOHANG))[0]:
                if child := self._children.pop(found[0], None):
                    child.exited(os.waitstatus_to_exitcode(found[1]))
        except ChildProcessError:
            self._any_alive = False

    def excess(self, root: Path) -> str | None:
        """The limit that has been passed, if one has."""
        running = self._descendants()
        if len(running) > self._limits.processes:
            return "processes"
        # Forks share most of their pages, but the exact sum is slow to get.
        memory = self._limits.memory
        if sum(p.resident for p in running) > memory and sum(map(_share_of, running)) > memory:
            return "memory"
        # Only growth counts, or no command could ever clean up.
        files, before = _files_in(root), self._files_before
        self._files_before = files
        return "files" if running and files > max(before, self._limits.files) else None

    def kill_all(self, spare: Collection[int] = ()) -> None:
        """All but the sessions in `spare`."""
        if os.getpid() == 1 and not spare and self._any_alive:
            # In one step, which no fork can outrun. The sandbox has no other processes.
            with suppress(ProcessLookupError):
                os.kill(-1, signal.SIGKILL)
            return
        for process in self._descendants():
            if process.session not in spare:
                with suppress(ProcessLookupError):
                    os.kill(process.pid, signal.SIGKILL)

    def _descendants(self) -> list[Running]:
        if not self._any_alive:
            return []
        children: dict[int, list[Running]] = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                fields = (folder / "stat").read_bytes().rpartition(b")")[2].split()
                resident = int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
                process = Running(int(folder.name), int(fields[1]), int(fields[3]), resident)
                children.setdefault(process.parent, []).append(process)
        found = children.pop(os.getpid(), [])
        for process in found:
            found += children.pop(process.pid, [])
        return found


def _share_of(process: Running) -> int:
    with suppress(OSError, IndexError):
        summary = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
        return int(summary.split("Pss:")[1].split()[0]) * 1024
    return process.resident


def _files_in(root: Path) -> int:
    """Each takes kernel memory, which the size of a file system in memory doesn't count."""
    if os.getpid() != 1:
        return 0
    disks = map(os.statvfs, (str(root), "/tmp", "/dev/shm"))
    return sum(disk.f_files - disk.f_ffree for disk in disks)
