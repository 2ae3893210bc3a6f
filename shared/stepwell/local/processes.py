"""Child processes that end when we do, however we end.

A killed process can't clean up, and only Linux can signal a child when its parent dies. What
works everywhere is a pipe: we hold its writing end, and the system closes that when we die. Each
child runs in the process group of a small shell that reads the pipe, then kills the whole group.
"""

import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

GUARD = "read -r _; kill -s KILL 0"
# A worker that was killed a moment ago may still add a file, hence the second try.
SWEEPER = 'read -r _; rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }'


class Scratch:
    """A temporary folder that is removed once we, and all who inherited `hold`, are gone."""

    def __init__(self, path: Path, lock: int) -> None:
        self._path = path
        self._lock = lock

    def __enter__(self) -> Self:
        shutil.rmtree(self._path, ignore_errors=True)
        self._path.mkdir(mode=0o700, exist_ok=True)
        released, self.hold = os.pipe()
        # The sweeper keeps the lock, or it could remove the next instance's folder.
        self._sweeper = _shell(SWEEPER, str(self._path), stdin=released, keep=[self._lock])
        os.close(released)
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.hold)
        self._sweeper.wait()
        shutil.rmtree(self._path, ignore_errors=True)


class Child:
    """A process and all its descendants. It inherits the descriptors in `keep`."""

    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        keep: Sequence[int],
        on_output: Callable[[bytes], None],
    ) -> None:
        self._guard = _shell(GUARD, stdin=subprocess.PIPE)
        self._process = subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            pass_fds=keep,
            process_group=self._guard.pid,
            umask=0o077,
        )
        self._reader = threading.Thread(
            target=_relay, args=(self._process.stdout, on_output), daemon=True
        )
        self._reader.start()

    def tell(self, text: str) -> None:
        """Gives the process its whole standard input. No other process can read that."""
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as stdin:
            stdin.write(text.encode())

    def ending(self) -> str | None:
        """How the process ended, or `None` while it runs."""
        code = self._process.poll()
        if code is None:
            return None
        return f"exit code {code}" if code >= 0 else f"signal {-code}"

    def kill(self) -> None:
        """Nothing needs a warning: all that was acknowledged is on disk, and work resumes."""
        if self._guard.returncode is not None:
            return
        # The group's id can't have been reused, since we haven't yet waited for its leader.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)
        for process in (self._process, self._guard):
            assert process.stdin
            process.stdin.close()
            process.wait()
        self._reader.join(timeout=2)


def _shell(
    script: str, *arguments: str, stdin: int, keep: Sequence[int] = ()
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", f"trap '' HUP INT TERM; {script}", "stepwell", *arguments],
        env={"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
        stdin=stdin,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=keep,
        process_group=0,
    )


def _relay(output: IO[bytes], on_output: Callable[[bytes], None]) -> None:
    with output:
        while text := output.read(1 << 16):
            on_output(text)
