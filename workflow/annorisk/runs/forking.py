"""Jobs as forks of one process that holds their imports, which take longer than most jobs of a small study.

That process only imports. Each job still has a process to itself, so nothing that it computes reaches the next.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress

# Libraries size their thread pools on import, and threads do not survive a fork.
_ONE_THREAD = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")},
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
}
_LONGEST_REQUEST = 1 << 16


class ForkServer:
    """Runs scripts that use one thread, and do no work unless they are `__main__`. Linux only."""

    def __init__(self) -> None:
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, "-P", __file__, str(theirs.fileno())]
            self._server = subprocess.Popen(command, pass_fds=[theirs.fileno()], env=os.environ | _ONE_THREAD)
        atexit.register(self.close)

    @property
    def is_alive(self) -> bool:
        return self._server.poll() is None

    def run(self, script: str, kind: str, tmpdir: str | None = None) -> None:
        """Wait for a script, and fail as `subprocess.check_call` does. Several threads may call this at once.

        Scripts of one `kind` have the same imports.
        """
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(self._requests, [json.dumps([script, kind, tmpdir]).encode()], [theirs.fileno()])
            if status := int(ours.recv(16) or -signal.SIGKILL):
                raise subprocess.CalledProcessError(status, f"{sys.executable} {script}")

    def close(self) -> None:
        self._requests.close()
        self._server.wait()


def _serve(requests: socket.socket) -> str:
    """Fork for each request until the run has ended. Only a job's process returns, with its script."""
    interrupts, imported = [], set()
    on_interrupt = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    while (received := socket.recv_fds(requests, _LONGEST_REQUEST, 1))[0]:
        (script, kind, tmpdir), (reply,) = json.loads(received[0]), received[1]
        if kind not in imported:
            imported.add(kind)
            _import_for(script)
        if os.fork() == 0:
            requests.close()
            _fork_and_report(reply)
            signal.signal(signal.SIGINT, on_interrupt)
            if interrupts:  # Ctrl-C came while this job was waiting for its imports
                signal.raise_signal(signal.SIGINT)
            if tmpdir:
                os.environ.update(dict.fromkeys(("TMPDIR", "TMP", "TEMPDIR", "TEMP"), tmpdir))
                tempfile.tempdir = None
            return script
        os.close(reply)
        _reap(os.WNOHANG)
    _reap(0)
    os._exit(0)


def _import_for(script: str) -> None:
    gc.disable()
    with suppress(Exception):  # the job meets the same fault, and reports it
        runpy.run_path(script)
    sys.stdout.flush()


def _fork_and_report(reply: int) -> None:
    """Return in a new process. This one stays behind to tell how it ended, as a killed job cannot."""
    if job := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(job, 0)[1])
        with suppress(BrokenPipeError):
            os.write(reply, str(status).encode())
        os._exit(0)
    os.close(reply)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


if __name__ == "__main__":
    runpy.run_path(_serve(socket.socket(fileno=int(sys.argv[1]))), run_name="__main__")
