"""Sandboxes made by bubblewrap. They see the system's programs and our Python, read-only."""

import itertools
import os
import sys
import sysconfig
from asyncio.subprocess import Process
from collections.abc import Iterator, Sequence
from pathlib import Path

from stepwell.assets import PACKAGE
from stepwell.local.sandboxhost.box import Engine, piped
from stepwell.local.sandboxhost.seccomp import program
from stepwell.workspace.sandbox.limits import ENVIRONMENT, GUEST, Limits, guest_command

SYSTEM = (
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"),
)
OURS = "/opt/stepwell"
STRANGERS = range(61_184, 65_520)
"""The user ids that systemd leaves to passing users. None owns a lasting file."""


class Bubblewrap(Engine):
    """Inside a user namespace root would still own /dev/null, and have no limit on processes.

    So root asks for no such namespace, and its guest becomes a stranger before it runs anything.
    """

    name = "bubblewrap"

    def __init__(
        self, executable: str, limits: Limits, private: Sequence[Path], *, as_stranger: bool
    ) -> None:
        self._executable = executable
        self._limits = limits
        self._private = [path.resolve() for path in (*private, Path.home(), PACKAGE.parents[1])]
        self._strangers = itertools.cycle(STRANGERS) if as_stranger else None

    async def launch(self) -> Process:
        guest = guest_command(OURS, self._limits)
        rules, writer = os.pipe()
        with os.fdopen(writer, "wb") as file:
            file.write(program())
        try:
            command = [*self.arguments(), "--seccomp", str(rules), "--", *guest]
            return await piped(command, {}, [rules])
        finally:
            os.close(rules)

    def arguments(self) -> list[str]:
        """All of the command line but the filter, and what to run."""
        env = ENVIRONMENT | {
            "PATH": f"{OURS}/bin:/usr/bin:/bin",
            "HOME": "/tmp",
            "USER": "sandbox",
            "PYTHONUSERBASE": OURS,
        }
        identity = ["--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"]
        if self._strangers:
            env["SANDBOX_USER"] = str(next(self._strangers))
            identity = ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        return [
            *(self._executable, *identity, "--as-pid-1", "--die-with-parent", "--new-session"),
            *(f"--unshare-{kind}" for kind in ("pid", "net", "ipc", "uts", "cgroup-try")),
            *("--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev", "--chdir", "/work"),
            *self._disks(),
            *self._programs(),
            *("--remount-ro", "/dev", "--remount-ro", "/"),
            *(word for name, value in env.items() for word in ("--setenv", name, value)),
        ]

    def _disks(self) -> Iterator[str]:
        for path, size in self._limits.disks.items():
            yield from ("--perms", "0777", "--size", str(size), "--tmpfs", path)

    def _programs(self) -> Iterator[str]:
        python = Path(sys.executable).resolve()
        library = Path(sysconfig.get_path("stdlib")).resolve()
        packages = Path(sysconfig.get_path("purelib")).resolve()
        system = [path for path in map(Path, SYSTEM) if path.exists()]
        # Never the whole prefix: it can be a home folder, or hold the data.
        own = [python, library, *sorted(library.parent.glob("*.so*"))]
        shown = [*system, *(p for p in own if p.exists() and not _is_under(p, system))]
        for path in shown:
            yield from _bind(path, path)
        for secret in (*self._private, library / "site-packages"):
            if secret.is_dir() and secret not in shown and _is_under(secret, shown):
                yield from ("--tmpfs", str(secret), "--remount-ro", str(secret))

        version = f"python{sysconfig.get_python_version()}"
        yield from _bind(packages, Path(OURS, "lib", version, "site-packages"))
        yield from _bind(GUEST, Path(OURS, "guest"))
        yield from ("--dir", f"{OURS}/bin")
        for name in ("python", "python3"):
            yield from ("--symlink", str(python), f"{OURS}/bin/{name}")


def _bind(source: Path, target: Path) -> Iterator[str]:
    # The folders that bubblewrap would make by itself are closed to a stranger.
    return iter(("--dir", str(target.parent), "--ro-bind", str(source), str(target)))


def _is_under(path: Path, folders: Sequence[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)
