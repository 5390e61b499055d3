"""Follows a page from top to bottom in a folder of its own, as a reader does in a terminal."""

import doctest
import io
import re
import signal
import subprocess
import uuid
from collections import defaultdict
from contextlib import ExitStack, chdir, redirect_stdout
from pathlib import Path

from tests.manual.blocks import PATH
from tests.support.kafka import free_port
from tests.support.processes import WorkerProcess, environment

STARTS_KAFKA = "deploy/kafka/run"
# The commands that go on until they are stopped, and what each prints once the reader can go on.
_ENDLESS = {
    STARTS_KAFKA: "Kafka is listening",
    "nvstream (logic )?worker": "Ready",
    "nvstream watch (?!.*--(count|no-follow))": r"(?m)^\{",
}
_PORT = re.compile(rf"(localhost:|127\.0\.0\.1:|--web-port |{STARTS_KAFKA} )(\d+)")
_OTHER_HOST = re.compile(r"(--broker[ =]|BROKER=|https?://)(?!localhost:|127\.0\.0\.1:)")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+Z)?")


def is_shown(shown, output):
    """`...` stands for anything. Times, and the breaks that make a long line fit the page, do not count."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(_TIME.sub("TIME", shown), _TIME.sub("TIME", output), flags)


def can_follow(block):
    """Whether it is a kind of example that the reader can run, and that can fail."""
    is_checked = block.text.startswith(">>>") or "print(" in block.text
    return block.language in ("sh", "console") or (block.language == "python" and is_checked)


class Reader(ExitStack):
    """A page's ports become free ones, and 9092 that of the tests' broker, unless the page starts its own."""

    def __init__(self, folder, shared_broker):
        super().__init__()
        self.folder = Path(folder) / "home"
        self.folder.mkdir()
        self.transcript = ""  # all that the commands have printed
        self.instead = {}  # a command, and what is run in its place
        self._scratch, self._shared_broker = Path(folder), shared_broker
        self._ports = defaultdict(free_port)
        self._names = {}
        self._prefix = f"t{uuid.uuid4().hex[:8]}"
        own = {"NVSTREAM_PREFIX": self._prefix, "NVSTREAM_CACHE": str(self._scratch / "cache")}
        terminal = {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "COLUMNS": "200"}
        self.variables = environment({"PATH": PATH, "PWD": str(self.folder), **own, **terminal})
        self.variables["no_proxy"] = f"localhost,127.0.0.1,{self.variables.get('no_proxy', '')}"

    def follow(self, block):
        assert can_follow(block), f"{block.place}: no test runs this block"
        if block.language == "python":
            with chdir(self.variables["PWD"]):
                self._python(block)
        elif block.language == "sh":
            for command in filter(str.strip, block.text.replace("\\\n", "").splitlines()):
                self.run(command)
        else:
            lead, *steps = re.split(r"(?m)^\$ ", block.text.replace("\\\n", ""))
            assert not lead, f"{block.place}: a console block starts with `$ `"
            for command, _, shown in (step.partition("\n") for step in steps):
                self._check(block, command, shown)

    def write(self, name, text):
        path = Path(self.variables["PWD"], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")

    def read(self, name):
        return Path(self.variables["PWD"], name).read_text("utf-8")

    def run(self, command, statuses=(0,)):
        """What the terminal shows. The folder and the variables last until the next command."""
        command = self._with_our_ports(re.sub(r"  +# .*", "", command))
        command = self.instead.get(command, command)
        for pattern, sign in _ENDLESS.items():
            if re.match(pattern, command):
                return self._start(command.removesuffix("&"), sign)
        state = self._scratch / "variables"
        done = subprocess.run(
            ["bash", "-a", "-o", "pipefail", "-c", f"trap 'env -0 > {state}' EXIT\n{command}"],
            cwd=self.variables["PWD"],
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode in statuses, f"{command}\n{done.stdout}"
        self.variables = dict(each.split("=", 1) for each in state.read_text("utf-8").split("\0") if each)
        self.transcript += done.stdout
        return done.stdout.replace(self._prefix, "nv")

    def _check(self, block, command, shown):
        """`cat` of a file that is not there yet shows the reader what to put in it."""
        if (cat := re.fullmatch(r"cat (\S+)", command)) and not Path(self.variables["PWD"], cat[1]).exists():
            self.write(cat[1], shown)
        # `lint` exits with 1 on the findings that the page shows.
        output = self.run(command, (0, 1) if command.startswith("nvstream lint") else (0,))
        assert is_shown(shown, output), f"{block.place}: {command}\nprints:\n{output}"

    def _python(self, block):
        with redirect_stdout(output := io.StringIO()):
            if block.text.startswith(">>>"):
                example = doctest.DocTestParser().get_doctest(block.text, self._names, block.place, block.place, 0)
                doctest.DocTestRunner().run(example, clear_globs=False)  # it prints only failures
                self._names, expected = example.globs, []
            else:
                exec(block.text, {})
                expected = re.findall(r"print\(.*  # (.*)", block.text)
        assert output.getvalue().splitlines() == expected, f"{block.place}:\n{output.getvalue()}"

    def _with_our_ports(self, command):
        assert not _OTHER_HOST.search(command), f"an example may name no host but localhost: {command}"
        if ":9092" in command and "9092" not in self._ports:
            self._ports["9092"] = self._shared_broker().port
        return _PORT.sub(lambda match: f"{match[1]}{self._ports[match[2]]}", command)

    def _start(self, command, sign):
        script = f'cd "{self.variables["PWD"]}" && exec {command}'
        process = WorkerProcess([script], self._scratch / uuid.uuid4().hex, self.variables, ("bash", "-c"))
        self.callback(process.kill)
        process.wait_for_log(sign)
        if not command.startswith(STARTS_KAFKA):
            self.callback(_stop, process)
        return process.log()


def _stop(process):
    """With Ctrl-C, which a command that has failed meanwhile does not answer with 0."""
    process.signal(signal.SIGINT)
    assert process.wait() == 0, process.log()
