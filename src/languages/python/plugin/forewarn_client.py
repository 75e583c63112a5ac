"""Has the server do a run, and stands in for that run's process until it ends.

The arguments are the server's folder, and then Python's own. If the server does not take the run,
this process becomes an ordinary Python that does. It imports little, so that it starts quickly.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found,unused-ignore]
import _socket
import marshal
import os
import sys

PASSED_SIGNALS = (_signal.SIGTERM, _signal.SIGINT, _signal.SIGHUP, _signal.SIGUSR2)


def run_on_server(server_folder: str, arguments: list[str]) -> bytes:
    """Gives the server's answer: one line once the run has started, and one with its status."""
    umask = os.umask(0)
    os.umask(umask)
    folder = os.getcwd()
    request = {
        "executable": sys.executable,
        "arguments": arguments,
        "variables": dict(os.environ),
        "folder": folder,
        "umask": umask,
    }
    connection = _socket.socket(_socket.AF_UNIX)
    answer = b""
    try:
        # The whole path may be longer than that of a socket can be.
        os.chdir(server_folder)
        connection.connect("socket")
        body = marshal.dumps(request)
        connection.sendall(b"%d\n" % len(body) + body)
        answer = connection.recv(64)
        for number in PASSED_SIGNALS:
            _signal.signal(number, lambda received, _frame: connection.send(bytes([received])))
        while answer.count(b"\n") < 2 and (more := connection.recv(64)):
            answer += more
    except OSError:
        pass
    os.chdir(folder)
    return answer


def main() -> None:
    server_folder, *arguments = sys.argv[1:]
    lines = run_on_server(server_folder, arguments).split()
    if len(lines) < 2:
        os.execv(sys.executable, [sys.executable, *arguments])
    status = int(lines[1])
    if status < 0:
        if -status in PASSED_SIGNALS:
            _signal.signal(-status, _signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


if __name__ == "__main__":
    main()
