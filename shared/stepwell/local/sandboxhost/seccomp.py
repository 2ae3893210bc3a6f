"""The system calls that a sandbox may not make, as the filter program that bubblewrap loads.

They would get around a limit (memory that no process is charged for, new file systems), or reach
something that namespaces don't divide (the user's keyring, a virtual machine's host).
"""

import errno
import platform
import struct

from stepwell.errors import Unavailable

MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""For each, its column in the tables below and the kernel's name for it."""

REFUSED = {
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "unshare": (272, 97),
    "setns": (308, 268),
    "mount": (165, 40),
    "ptrace": (101, 117),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "io_uring_setup": (425, 425),
    "clone3": (435, 435),  # A filter can't read its flags. libc then uses clone.
}
CLONE, SOCKET = (56, 220), (41, 198)
CLONE_NEWUSER, AF_VSOCK, X32_CALLS = 0x10000000, 40, 0x40000000

LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
CALL, ARCHITECTURE, FIRST_ARGUMENT = 0, 4, 16
ALLOW, REFUSE = 0x7FFF0000, 0x00050000 | errno.ENOSYS


def program() -> bytes:
    if platform.machine() not in MACHINES:
        raise Unavailable(f"bubblewrap can't be used on {platform.machine()}.")
    column, architecture = MACHINES[platform.machine()]
    steps = [_step(LOAD, ARCHITECTURE), _step(IF_EQUAL, architecture, yes=1), _step(RETURN, REFUSE)]
    steps += [_step(LOAD, CALL), *_refuse(IF_AT_LEAST, X32_CALLS)]
    for numbers in REFUSED.values():
        steps += _refuse(IF_EQUAL, numbers[column])
    for call, test, value in ((CLONE, IF_ANY_BIT, CLONE_NEWUSER), (SOCKET, IF_EQUAL, AF_VSOCK)):
        check = [_step(LOAD, FIRST_ARGUMENT), *_refuse(test, value), _step(RETURN, ALLOW)]
        steps += [_step(IF_EQUAL, call[column], no=len(check)), *check]
    return b"".join([*steps, _step(RETURN, ALLOW)])


def _refuse(test: int, value: int) -> list[bytes]:
    return [_step(test, value, no=1), _step(RETURN, REFUSE)]


def _step(code: int, value: int, *, yes: int = 0, no: int = 0) -> bytes:
    """`yes` and `no` are how many steps to skip after a test."""
    return struct.pack("HBBI", code, yes, no, value)
