"""Runs a command on two ranks, in two network namespaces that are joined by a link with a delay.

    unshare -Urnu python3 two_nodes.py DELAY_SECONDS COMMAND...

The delay is added here, between two TUN devices, since not every kernel has netem.
"""

import collections
import fcntl
import os
import select
import socket
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TUNSETIFF, IFF_TUN, IFF_NO_PI, MTU = 0x400454CA, 0x1, 0x1000, 60000
ADDRESSES = {"one": "10.0.0.1", "two": "10.0.0.2"}


def make_device(name):
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TUN | IFF_NO_PI))
    return device


def bring_up(name, inside):
    commands = f"link set lo up\naddress add {ADDRESSES[name]}/24 dev {name}\nlink set {name} up mtu {MTU}\n"
    subprocess.run([*inside, "ip", "-batch", "-"], input=commands, text=True, check=True)


def relay(ends, delay, process):
    """Gives the bytes that crossed."""
    queue, crossed = collections.deque(), 0
    while process.poll() is None:
        patience = max(queue[0][0] - time.monotonic(), 0) if queue else 0.05
        for end in select.select(ends, [], [], patience)[0]:
            queue.append((time.monotonic() + delay, ends[end == ends[0]], os.read(end, MTU)))
        while queue and queue[0][0] <= time.monotonic():
            crossed += os.write(*queue.popleft()[1:])
    return crossed


def main(delay, command, folder):
    os.environ["PATH"] += ":/usr/sbin"
    socket.sethostname("one")
    ends = [make_device(name) for name in ADDRESSES]
    holder = ["unshare", "-nu", "sh", "-c", "hostname two && echo && read -r _"]
    with subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as second:
        second.stdout.readline()
        inside = ["nsenter", "--target", str(second.pid), "--net", "--uts"]
        subprocess.run(["ip", "link", "set", "two", "netns", str(second.pid)], check=True)
        bring_up("one", [])
        bring_up("two", inside)
        agent = Path(folder, "agent")
        agent.write_text(f'#!/bin/sh\nshift\nexec {" ".join(inside)} sh -c "$*"\n')
        agent.chmod(0o700)
        settings = {"plm_rsh_agent": agent, "btl": "self,tcp", "pml": "ob1", "rtc": "^hwloc"}
        options = [word for name, value in settings.items() for word in ("--mca", name, value)]
        process = subprocess.Popen(
            ["mpirun", "--bind-to", "none", "--host", ",".join(ADDRESSES.values()), *options, *command]
        )
        print(f"{relay(ends, delay, process)} bytes crossed", file=sys.stderr)
    return process.returncode


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(float(sys.argv[1]), sys.argv[2:], scratch))
