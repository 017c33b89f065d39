"""Starts a process that cannot watch the machine's network interfaces.

Chrome drops its requests, even over loopback, whenever an interface gains or loses an address, as
one does with every container that starts or stops. No flag turns that off. On Linux it learns of
such changes from a netlink socket, and takes the network for steady if it cannot open one.
"""

import ctypes
import errno
import platform
import socket
import struct
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# By machine: its AUDIT_ARCH, and the numbers of the system calls `socket` and `seccomp`.
SYSCALLS = {"x86_64": (0xC000003E, 41, 317), "aarch64": (0xC00000B7, 198, 277)}
LOAD, JUMP_IF_EQUAL, RETURN = 0x20, 0x15, 0x06
ALLOW, FAIL_WITH = 0x7FFF0000, 0x00050000
# The offsets of these fields in the kernel's `seccomp_data`.
NUMBER, ARCH, FIRST_ARGUMENT, THIRD_ARGUMENT = 0, 4, 16, 32
SET_NO_NEW_PRIVS, SET_MODE_FILTER = 38, 1
# Without it, older kernels slow a filtered process with mitigations that it had not before.
SPEC_ALLOW = 4


def without_netlink(start: Callable[[], T]) -> T:
    """Calls `start`, whose processes then cannot open that socket, or gain rights by setuid.

    Where the system has no seccomp, they start as usual.
    """
    # A filter binds only the thread that sets it, and what that thread starts.
    with ThreadPoolExecutor(1, initializer=_filter_this_thread) as thread:
        return thread.submit(start).result()


def _filter_this_thread() -> None:
    if sys.platform != "linux" or platform.machine() not in SYSCALLS:
        return
    arch, socket_call, seccomp_call = SYSCALLS[platform.machine()]
    refused = {
        ARCH: arch,
        NUMBER: socket_call,
        FIRST_ARGUMENT: socket.AF_NETLINK,
        THIRD_ARGUMENT: socket.NETLINK_ROUTE,
    }
    steps = []
    for index, (field, value) in enumerate(refused.items()):
        to_allow = 2 * (len(refused) - index) - 1
        steps += [(LOAD, 0, 0, field), (JUMP_IF_EQUAL, 0, to_allow, value)]
    steps += [(RETURN, 0, 0, FAIL_WITH | errno.EACCES), (RETURN, 0, 0, ALLOW)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    libc = ctypes.CDLL(None)
    libc.prctl(*map(ctypes.c_ulong, (SET_NO_NEW_PRIVS, 1, 0, 0, 0)))
    libc.syscall(*map(ctypes.c_ulong, (seccomp_call, SET_MODE_FILTER, SPEC_ALLOW)), program)
