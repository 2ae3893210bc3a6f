"""Sandboxes made by Docker or Podman, with the same limits as bubblewrap's."""

from asyncio.subprocess import Process
from pathlib import Path

from stepwell.local.sandboxhost.box import Engine, piped
from stepwell.workspace.sandbox.limits import ENVIRONMENT, GUEST, Limits, guest_command

IMAGE = "stepwell-sandbox"
RECIPE = Path(__file__).with_name("image")
OURS = "/opt/stepwell"
GUEST_BYTES = 200_000_000


class Container(Engine):
    def __init__(self, name: str, executable: str, limits: Limits) -> None:
        self.name = name
        self._executable = executable
        self._limits = limits

    async def launch(self) -> Process:
        # Our environment tells the client where its engine is. None of it enters the container.
        return await piped(self.command(), None)

    def command(self) -> list[str]:
        limits = self._limits
        # The engine counts files in memory too. The guest stops a runaway well before this.
        memory = limits.memory + sum(limits.disks.values()) + GUEST_BYTES
        env = ENVIRONMENT | {"HOME": "/tmp", "USER": "sandbox"}
        return [
            *(self._executable, "run", "--rm", "--interactive", "--pull=never", "--init=false"),
            *("--network=none", "--read-only", "--log-driver=none", "--user=65534:65534"),
            *("--cap-drop=ALL", "--security-opt=no-new-privileges", "--hostname=sandbox"),
            *(f"--memory={memory}", f"--memory-swap={memory}"),
            f"--pids-limit={limits.processes * 3}",
            *(["--http-proxy=false", "--read-only-tmpfs=false"] if self.name == "podman" else []),
            *(f"--tmpfs={path}:exec,mode=0777,size={size}" for path, size in limits.disks.items()),
            *(f"--volume={GUEST}:{OURS}/guest:ro", "--workdir=/work"),
            *(f"--env={name}={value}" for name, value in env.items()),
            *(IMAGE, *guest_command(OURS, limits)),
        ]
