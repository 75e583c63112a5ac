"""Waits, with the project's libraries imported, and forks a copy of itself for each run.

It starts in a folder of its own, which holds its socket and the latest survey. It never imports the
project's code, so each run loads that afresh. Rather than take a run that could differ from a cold
one, it ends, and the cold run that follows starts another.
"""

from __future__ import annotations

import atexit
import contextlib
import fcntl
import gc
import importlib
import json
import marshal
import os
import runpy
import signal
import socket
import sys
import threading
import time
from typing import Any, NoReturn

import forewarn_preloading as preloading

IDLE_SECONDS = 15 * 60
# How often it looks for a newer survey, and whether its folder is still there.
LOOK_SECONDS = 2
# Python, the C library and the dynamic linker read these only as a process starts.
STARTUP_PREFIXES = ("PYTHON", "LD_", "DYLD_", "LANG", "LC_", "TZ", "HOME", "COVERAGE_")
# Each run applies these itself.
RUN_VARIABLES = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
OWN_FOLDER = os.getcwd()
LOG_FLAGS = os.O_WRONLY | os.O_APPEND
LOCK = os.open("lock", os.O_RDWR | os.O_CREAT)


def startup_variables(variables: Any) -> dict[str, str]:
    names = [name for name in variables if name.startswith(STARTUP_PREFIXES)]
    return {name: variables[name] for name in names if name not in RUN_VARIABLES}


class Server:
    def __init__(self) -> None:
        self.startup_variables = startup_variables(os.environ)
        self.base_path = [entry for entry in sys.path if entry != preloading.PLUGIN_FOLDER]
        self.preloader = preloading.Preloader()
        self.survey_stamp: object = None
        self.exit_status = 0

    def follow_survey(self) -> None:
        stamp = preloading.stamp_of("survey")
        if stamp == self.survey_stamp:
            return
        # forewarn may be writing the file just now.
        with contextlib.suppress(json.JSONDecodeError), open("survey", encoding="utf-8") as file:
            survey = json.load(file)
            self.survey_stamp = stamp
            if not self.preloader.suits(survey):
                self.end()
            self.preloader.preload(survey)
            # Otherwise each run would go through all these objects, and so copy them.
            gc.freeze()

    def end(self) -> NoReturn:
        with contextlib.suppress(OSError):
            os.remove(os.path.join(OWN_FOLDER, "socket"))
        os._exit(0)

    def can_take(self, request: dict[str, Any]) -> bool:
        variables = request["variables"]
        own_folders = [*self.base_path, preloading.PLUGIN_FOLDER]
        folders = [each for each in self.import_path_for(request) if each not in own_folders]
        read_variables = self.preloader.read_variables
        return (
            request["executable"] == sys.executable
            and startup_variables(variables) == self.startup_variables
            and all(variables.get(name) == value for name, value in read_variables.items())
            and not self.preloader.hides_a_package(preloading.module_names_in(folders))
            and not self.preloader.is_outdated()
        )

    def import_path_for(self, request: dict[str, Any]) -> list[str]:
        variables = request["variables"]
        first = [] if variables.get("PYTHONSAFEPATH") else [request["folder"]]
        own = list(dict.fromkeys(variables["PYTHONPATH"].split(os.pathsep)))
        return [*first, *own, *(entry for entry in self.base_path if entry not in own)]

    def wait_for_run(self) -> dict[str, Any]:
        """Returns only in the copy that is to do the run."""
        self.follow_survey()
        listener = socket.socket(socket.AF_UNIX)
        with contextlib.suppress(FileNotFoundError):
            os.remove("socket")
        listener.bind("socket")
        listener.listen()
        listener.settimeout(LOOK_SECONDS)
        last_use = time.monotonic()
        while os.path.exists("socket") and time.monotonic() < last_use + IDLE_SECONDS:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(-1, os.WNOHANG)
            try:
                connection, _address = listener.accept()
            except socket.timeout:
                self.follow_survey()
                continue
            last_use = time.monotonic()
            with connection.makefile("rb") as stream:
                request: dict[str, Any] = marshal.loads(stream.read(int(stream.readline())))
            if not self.can_take(request):
                break
            if os.fork() == 0:
                listener.close()
                os.close(LOCK)
                supervise_next_fork(connection)
                return request
            connection.close()
        self.end()

    def become_run(self, request: dict[str, Any]) -> None:
        log = os.open(os.path.join(request["variables"]["FOREWARN_WORK_FOLDER"], "log"), LOG_FLAGS)
        for descriptor in (1, 2):
            os.dup2(log, descriptor)
        os.close(log)
        os.chdir(request["folder"])
        os.umask(request["umask"])
        os.environ.clear()
        os.environ.update(request["variables"])
        sys.path[:] = self.import_path_for(request)
        sys.dont_write_bytecode = bool(os.environ.get("PYTHONDONTWRITEBYTECODE"))
        importlib.invalidate_caches()
        preloading.IN_USE = self.preloader
        if "multiprocessing.process" in sys.modules:
            vars(sys.modules["multiprocessing.process"])["ORIGINAL_DIR"] = request["folder"]
        if "_pytest.assertion.rewrite" in sys.modules:
            # pytest warns that it cannot reword the assertions of a plugin that is loaded already.
            hook = sys.modules["_pytest.assertion.rewrite"].AssertionRewritingHook
            hook._warn_already_imported = lambda _hook, _name: None

        _flag, *sys.argv = request["arguments"]
        self.exit_status = 1
        try:
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        except SystemExit as ending:
            is_message = not isinstance(ending.code, (int, type(None)))
            self.exit_status = 1 if is_message else int(ending.code or 0)
            raise
        self.exit_status = 0

    def exit_at_once(self) -> None:
        """This is the last thing to run at exit. Freeing every object would only take time."""
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError, ValueError, AttributeError):
                stream.flush()
        os._exit(self.exit_status)


def supervise_next_fork(connection: socket.socket) -> None:
    """Returns in a new process. This one passes the client's signals to it, and its end back."""
    server_id = os.getppid()
    run_id = os.fork()
    if run_id == 0:
        connection.close()
        os.setpgid(0, 0)
        return

    def signal_run(number: int) -> None:
        with contextlib.suppress(OSError):
            os.killpg(run_id, number)

    def pass_on_signals() -> None:
        with contextlib.suppress(OSError):
            while number := connection.recv(1):
                signal_run(number[0])
        signal_run(signal.SIGKILL)

    try:
        with contextlib.suppress(OSError):
            os.setpgid(run_id, run_id)
        connection.sendall(b"started\n")
        threading.Thread(target=pass_on_signals, daemon=True).start()
        _id, status = os.waitpid(run_id, 0)
        code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
        if code == preloading.TAKE_COLD_START:
            os.kill(server_id, signal.SIGKILL)
        else:
            connection.sendall(b"%d\n" % code)
    finally:
        signal_run(signal.SIGKILL)
        os._exit(0)


def main() -> None:
    try:
        fcntl.flock(LOCK, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        # Another server has the folder.
        return
    server = Server()
    atexit.register(server.exit_at_once)
    server.become_run(server.wait_for_run())


if __name__ == "__main__":
    main()
