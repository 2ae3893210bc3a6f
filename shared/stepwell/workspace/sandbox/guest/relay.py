"""`python3 relay.py SOCKET NAME [BASE64]` takes one request to the guest, for AgentCore.

There Stepwell can only run commands and copy files. A long request is in the file `NAME.in`, and
a long reply is left in `NAME.out`.
"""

import base64
import socket
import sys
import time
from pathlib import Path

SHORT_BYTES = 16_000
START_SECONDS = 10
IN_FILE = "in-file"
GONE = "gone"


def main(address: str, name: str, inline: str | None = None) -> None:
    question, answer = Path(f"{name}.in"), Path(f"{name}.out")
    request = base64.b64decode(inline) if inline else question.read_bytes()
    question.unlink(missing_ok=True)
    reply = _exchange(address, request)
    if len(reply) > SHORT_BYTES:
        answer.write_bytes(reply)
    print(IN_FILE if len(reply) > SHORT_BYTES else reply.decode() or GONE)


def _exchange(address: str, request: bytes) -> bytes:
    deadline = time.monotonic() + START_SECONDS
    while not Path(address).exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    with socket.socket(socket.AF_UNIX) as guest:
        try:
            guest.connect(address)
            guest.sendall(request)
            guest.shutdown(socket.SHUT_WR)
            return guest.makefile("rb").read()
        except OSError:
            return b""


if __name__ == "__main__":
    main(*sys.argv[1:])
