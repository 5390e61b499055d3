"""The installed `nvstream` command, and workers as processes of their own."""

import os
import re
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tests.support.waiting import wait_for

NVSTREAM = (str(Path(sys.executable).with_name("nvstream")),)
CAPPED = ("sh", "-c", 'ulimit -d 1000000; exec "$0" "$@"', *NVSTREAM)  # kilobytes

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def environment(extra=None):
    """This process's variables, less the developer's own settings of nvstream."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NVSTREAM_")}
    return inherited | {"OMP_NUM_THREADS": "1"} | (extra or {})


def run_nvstream(*arguments, input="", env=None, timeout=600, program=NVSTREAM):
    command = [*program, *map(str, arguments)]
    return subprocess.run(
        command, input=input, capture_output=True, encoding="utf-8", env=environment(env), timeout=timeout
    )


class WorkerProcess:
    """`arguments` must include `--web-port`."""

    def __init__(self, arguments, folder, env=None, program=NVSTREAM):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._log = self.folder / "worker.log"
        with self._log.open("wb") as output:
            command = [*program, *map(str, arguments)]
            self.process = subprocess.Popen(command, stdout=output, stderr=output, env=environment(env))

    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    @property
    def alive(self):
        return self.process.poll() is None

    @property
    def url(self):
        return "http://127.0.0.1:" + self.wait_for_log(r"Serving .* port (\d+)")[1]

    def wait_for_log(self, pattern):
        def logged():
            alive = self.alive
            match = re.search(pattern, self.log())
            assert match or alive, f"the worker exited with {self.process.returncode}:\n{self.log()}"
            return match

        return wait_for(logged, lambda: f"{pattern!r} in:\n{self.log()}", seconds=600)

    def wait_until_ready(self):
        self.wait_for_log("Ready")
        wait_for(lambda: self.get("/readyz")[0] == 200, lambda: f"the worker to be ready:\n{self.log()}")
        return self

    def get(self, path):
        """The status and the text."""
        try:
            with _direct.open(self.url + path, timeout=120) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics")[1])
        [value] = [s.value for family in families for s in family.samples if (s.name, s.labels) == (name, labels)]
        return value

    def signal(self, number):
        self.process.send_signal(number)

    def wait(self):
        return self.process.wait(timeout=120)

    def stop(self):
        """SIGTERM; returns the exit status."""
        self.signal(signal.SIGTERM)
        return self.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()
