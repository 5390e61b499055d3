"""The deployment files agree with the command line. No container is built or run."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from streams.cli.commands.worker import command as worker
from streams.worker.options import WorkerOptions
from tests.support.kafka import RUN
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text(encoding="utf-8")


def compose_command():
    if shutil.which("docker") and subprocess.run(["docker", "compose", "version"], capture_output=True).returncode == 0:
        return ["docker", "compose"]
    if shutil.which("docker-compose"):
        return ["docker-compose"]
    return pytest.skip("Docker Compose is not installed")


def test_compose_accepts_the_file_and_workers_name_an_advertised_listener():
    done = subprocess.run([*compose_command(), "config", "--format", "json"], cwd=ROOT, capture_output=True, check=True)
    services = json.loads(done.stdout)["services"]
    listeners = services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    assert f"://{services['worker']['environment']['NVSTREAM_BROKER']}" in listeners
    assert (ROOT / services["worker"]["build"]["dockerfile"]).exists()
    assert {port["host_ip"] for service in services.values() for port in service["ports"]} == {"127.0.0.1"}
    [volume] = services["worker"]["volumes"]
    assert (volume["type"], f"NVSTREAM_SNAPSHOTS={volume['target']} " in DOCKERFILE) == ("volume", True)
    version = services["kafka"]["image"].partition(":")[2]
    assert f"<version>{version}</version>" in RUN.with_name("pom.xml").read_text()


@pytest.mark.parametrize("name", ["docker-compose.yml", "deploy/Dockerfile", "deploy/kubernetes.yaml"])
def test_every_variable_is_a_setting_of_the_worker(name):
    used = set(re.findall(r"NVSTREAM_[A-Z_]+", (ROOT / name).read_text(encoding="utf-8")))
    assert used
    assert used <= {option.envvar for option in worker.params}


def test_the_manifest_fits_the_image_and_the_worker():
    deployment, _service = yaml.safe_load_all((ROOT / "deploy" / "kubernetes.yaml").read_text())
    pod = deployment["spec"]["template"]["spec"]
    [container] = pod["containers"]
    assert f"\nUSER {pod['securityContext']['runAsUser']}\n" in DOCKERFILE
    assert f"NVSTREAM_WEB_PORT={container['ports'][0]['containerPort']} " in DOCKERFILE
    assert f"NVSTREAM_SNAPSHOTS={container['volumeMounts'][0]['mountPath']} " in DOCKERFILE
    [claim] = deployment["spec"]["volumeClaimTemplates"]
    assert claim["metadata"]["name"] == container["volumeMounts"][0]["name"]
    assert "[registry]" in DOCKERFILE
    assert pod["terminationGracePeriodSeconds"] > WorkerOptions.shutdown_timeout
    assert container["livenessProbe"]["httpGet"]["path"] == "/healthz"
    assert container["readinessProbe"]["httpGet"]["path"] == "/readyz"


def test_the_kafka_script_says_when_it_listens_and_refuses_a_port_in_use(kafka, tmp_path):
    wait_for(lambda: f"listening on {kafka.address}" in (kafka.folder / "broker.log").read_text(), "the announcement")
    done = subprocess.run([RUN, str(kafka.port), tmp_path], capture_output=True, text=True)
    assert done.returncode == 1
    assert f"port {kafka.port} is in use" in done.stderr


def test_the_kafka_script_explains_a_wrong_call():
    done = subprocess.run([RUN, "data", "9092"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "PORT[,PORT...] DIR" in done.stderr
