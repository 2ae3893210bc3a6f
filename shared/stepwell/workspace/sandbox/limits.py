"""What a sandbox may use, and how its guest starts. The sandbox host imports this too."""

import json
from dataclasses import dataclass
from pathlib import Path

GUEST = Path(__file__).with_name("guest")
KEY_NAME = "sandbox_host"
"""Of the sandbox host's key, among the provider keys."""

DEFAULT_SECONDS = 120
MAX_SECONDS = 600
IDLE_SECONDS = 900
MAX_MESSAGE_BYTES = 16_000_000

ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "MPLBACKEND": "Agg",
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    # Left alone, it takes a thread and a large buffer for each core of the machine.
    "OPENBLAS_NUM_THREADS": "2",
}


@dataclass(frozen=True)
class Limits:
    memory: int = 2_000_000_000
    disk: int = 1_000_000_000
    processes: int = 128
    files: int = 50_000

    @property
    def disks(self) -> dict[str, int]:
        """The only places that can be written, and their sizes. All are in memory."""
        return {"/work": self.disk, "/tmp": self.disk // 4, "/dev/shm": self.disk // 4}


def guest_command(home: str, limits: Limits) -> list[str]:
    """`home` is the folder that holds guest/ inside the sandbox."""
    boot = f"import sys; sys.path[0] = '{home}'; from guest.__main__ import main; main()"
    watched = {"memory": limits.memory, "processes": limits.processes, "files": limits.files}
    return ["python3", "-S", "-c", boot, json.dumps(watched)]
