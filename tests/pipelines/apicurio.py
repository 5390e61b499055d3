"""A real schema registry on loopback: Apicurio, from Maven Central, through its Confluent-compatible API."""

import io
import json
import struct
import subprocess
import tarfile
import urllib.request
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.error import HTTPError

import fastavro

from tests.support.kafka import free_port
from tests.support.waiting import wait_for

ARTIFACT = "io.apicurio:apicurio-registry-app:2.3.1.Final:tar.gz:all"

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Apicurio:
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.url = f"http://127.0.0.1:{self._port}/apis/ccompat/v6"

    def __enter__(self):
        folder = self._folder
        fetch = ["mvn", "--quiet", "--batch-mode", "dependency:copy", f"-Dartifact={ARTIFACT}"]
        subprocess.run([*fetch, f"-DoutputDirectory={folder}"], cwd=folder, check=True)
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")
        java = ["java", "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dquarkus.http.host=127.0.0.1"]
        command = [*java, f"-Dquarkus.http.port={self._port}", "-jar", next(folder.glob("*-runner.jar"))]
        with (folder / "log").open("wb") as log:
            self.process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            wait_for(self._answers, "Apicurio to start", seconds=600)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def register(self, schema, subject=None, **members):
        """The schema's id."""
        body = json.dumps({"schema": schema if isinstance(schema, str) else json.dumps(schema), **members}).encode()
        url = f"{self.url}/subjects/{subject or uuid.uuid4().hex}/versions"
        request = urllib.request.Request(url, body, {"Content-Type": "application/vnd.schemaregistry.v1+json"})
        with _direct.open(request, timeout=120) as response:
            return json.load(response)["id"]

    @contextmanager
    def reachable_on(self, port):
        """Pass requests on from another port, so that a test can begin with a registry that is down."""
        url = self.url

        class Forwarding(BaseHTTPRequestHandler):
            def do_GET(self):
                try:
                    response = _direct.open(url + self.path, timeout=120)
                except HTTPError as error:
                    response = error
                with response:
                    self.send_response(response.status)
                    self.end_headers()
                    self.wfile.write(response.read())

        with ThreadingHTTPServer(("127.0.0.1", port), Forwarding) as server:
            Thread(target=server.serve_forever).start()
            try:
                yield
            finally:
                server.shutdown()

    def _answers(self):
        assert self.process.poll() is None, f"Apicurio exited:\n{(self._folder / 'log').read_text()}"
        try:
            with _direct.open(f"{self.url}/subjects", timeout=120):
                return True
        except OSError:
            return False


def framed(schema_id, payload):
    return struct.pack(">xI", schema_id) + payload


def avro(schema, value):
    written = io.BytesIO()
    fastavro.schemaless_writer(written, schema, value)
    return written.getvalue()


def record(name, **fields):
    return {"type": "record", "name": name, "fields": [{"name": key, "type": kind} for key, kind in fields.items()]}
