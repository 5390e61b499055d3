"""SCRAM and OAUTHBEARER over TLS, client certificates and ACLs, against a real broker."""

import os
import re
import sys
from pathlib import Path

import pytest
import trustme
from confluent_kafka.admin import (
    AclBinding,
    AclBindingFilter,
    ResourceType,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)
from cryptography.hazmat.primitives import serialization

from tests.manual.blocks import PATH, block
from tests.service.tokens import unsigned
from tests.support.kafka import Kafka, free_port
from tests.support.processes import WorkerProcess, run_nvstream
from tests.support.stack import Stack
from tests.support.waiting import wait_for

PASSWORD = "correct-horse-7f3a"
PROVIDERS = {"PYTHONPATH": str(Path(__file__).parent)}


@pytest.fixture(scope="module")
def secured(can_run_kafka, tmp_path_factory):
    """A broker with a plain listener for the test, one for SCRAM over TLS, and one that wants a certificate."""
    folder = tmp_path_factory.mktemp("secured")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("client").private_key_and_cert_chain_pem.write_to_path(folder / "client.pem")
    server = authority.issue_cert("127.0.0.1")
    (folder / "server.pem").write_bytes(_pkcs8(server.private_key_pem.bytes()) + server.cert_chain_pems[0].bytes())
    plain, scram, mutual = free_port(), free_port(), free_port()
    settings = [
        f"listeners=PLAINTEXT://127.0.0.1:{plain},SASL_SSL://127.0.0.1:{scram},SSL://127.0.0.1:{mutual},@CONTROLLER@",
        "sasl.enabled.mechanisms=SCRAM-SHA-512,OAUTHBEARER",
        "listener.name.sasl_ssl.oauthbearer.sasl.jaas.config="
        "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required "
        'unsecuredLoginStringClaim_sub="x";',
        "listener.name.sasl_ssl.oauthbearer.connections.max.reauth.ms=5000",
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config="
        "org.apache.kafka.common.security.scram.ScramLoginModule required;",
        "listener.name.ssl.ssl.client.auth=required",
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "allow.everyone.if.no.acl.found=true",
        "super.users=User:ANONYMOUS",
        "ssl.keystore.type=PEM",
        f"ssl.keystore.location={folder / 'server.pem'}",
        "ssl.truststore.type=PEM",
        f"ssl.truststore.location={folder / 'ca.pem'}",
    ]
    with Kafka(folder / "kafka", *settings, port=plain) as kafka:
        credential = ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096)
        user = UserScramCredentialUpsertion("worker", credential, PASSWORD.encode())
        kafka.admin.alter_user_scram_credentials([user])["worker"].result()
        kafka.ca, kafka.client_certificate = folder / "ca.pem", folder / "client.pem"
        kafka.scram, kafka.mutual = f"127.0.0.1:{scram}", f"127.0.0.1:{mutual}"
        login = ["--tls-ca", kafka.ca, "--sasl-username", "worker", "--sasl-password", PASSWORD]
        wait_for(lambda: run_nvstream("send", "--broker", kafka.scram, *login).returncode == 0, "the user to exist")
        yield kafka


def _pkcs8(key):
    """Kafka reads no other form of PEM key."""
    loaded = serialization.load_pem_private_key(key, None)
    return loaded.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def test_a_worker_and_the_commands_log_in_and_never_show_the_password(secured, tmp_path):
    env = {"NVSTREAM_SASL_PASSWORD": PASSWORD, "NVSTREAM_SASL_USERNAME": "worker", "NVSTREAM_TLS_CA": str(secured.ca)}
    with Stack(secured, tmp_path) as stack:
        stack.flags[1] = secured.scram
        worker = stack.worker("--log-format", "json", env=env)
        runs = [
            stack.run("send", input="ｻｰﾊﾞｰ\n", env=env),
            stack.run("watch", "variants", "--count", 1, env=env),
            stack.run("worker", "--help", env=env),
        ]
        assert [run.returncode for run in runs] == [0, 0, 0]
        assert stack.read("normalized", 1)[0].json["normalized"] == ["サーバー"]
        shown = worker.get("/metrics")[1] + "".join(run.stdout + run.stderr for run in runs)
        assert worker.stop() == 0
        assert PASSWORD not in shown + worker.log()


@pytest.mark.parametrize("denied", ["normalized", "workers"])
def test_a_worker_that_is_denied_its_output_or_its_group_stops_and_loses_nothing(secured, tmp_path, denied):
    env = {"NVSTREAM_SASL_PASSWORD": PASSWORD, "NVSTREAM_SASL_USERNAME": "worker", "NVSTREAM_TLS_CA": str(secured.ca)}
    with Stack(secured, tmp_path) as stack:
        kind, operation = (ResourceType.TOPIC, "WRITE") if denied == "normalized" else (ResourceType.GROUP, "READ")
        acls = [
            AclBinding(kind, stack.topic(denied), "LITERAL", "User:*", "*", "ALL", "ALLOW"),
            AclBinding(kind, stack.topic(denied), "LITERAL", "User:worker", "*", operation, "DENY"),
        ]
        for outcome in secured.admin.create_acls(acls).values():
            outcome.result()
        assert stack.run("send", input="サーバ\n").returncode == 0
        worker = stack.worker("--broker", secured.scram, env=env, ready=False)
        assert worker.wait() == 1
        assert "AuthorizationFailed" in worker.log().splitlines()[-1]
        assert "Not stopped" not in worker.log()

        stack.worker()
        assert stack.read("normalized", 1)[0].json["normalized"] == ["サーバー"]
        assert stack.read("dead") == []


def test_a_worker_logs_in_with_tokens_and_again_when_its_session_expires(secured, tmp_path):
    flags = ["--broker", secured.scram, "--tls-ca", secured.ca, "--sasl-token-provider"]
    with Stack(secured, tmp_path) as stack:
        worker = stack.worker(*flags, "tokens:unsigned", env=PROVIDERS)
        worker.wait_for_log("Connection at .* closed")
        sent = run_nvstream("send", *stack.flags, *flags, "tokens:with_expiry", input="ｻｰﾊﾞｰ\n", env=PROVIDERS)
        assert sent.returncode == 0, sent.stderr
        assert stack.read("normalized", 1)[0].json["normalized"] == ["サーバー"]
        assert unsigned()[:20] not in worker.log()


def test_the_manuals_logins(secured, tmp_path):
    """Amazon's signer cannot be reached from a test, so a module of its name gives this broker's kind of token."""
    (tmp_path / "msk.py").write_text(provider := block("docs/operations.md", "python", "msk.py"), "utf-8")
    (tmp_path / "aws_msk_iam_sasl_signer.py").write_text(
        "from tokens import unsigned\n"
        "class MSKAuthTokenProvider:\n"
        "    generate_auth_token = staticmethod(lambda region: (unsigned(), 600_000))\n"
    )
    (tmp_path / "ca.pem").symlink_to(secured.ca)
    with_password = block("docs/operations.md", "sh", "SASL_PASSWORD").replace("=PASSWORD", f"={PASSWORD}")
    with_token = provider.splitlines()[0].removeprefix("# msk.py: ")
    for script in (with_password.replace("USERNAME=nvstream", "USERNAME=worker"), with_token):
        script, count = re.subn(
            r"nvstream worker --broker \S+", f"exec nvstream worker --broker {secured.scram}", script
        )
        assert count == 1
        with Stack(secured, tmp_path) as stack:
            env = {
                "PATH": PATH,
                "PYTHONPATH": os.pathsep.join([str(tmp_path), PROVIDERS["PYTHONPATH"], *sys.path]),
                "SSL_CERT_FILE": str(secured.ca),
                "NVSTREAM_PREFIX": stack.prefix,
                "NVSTREAM_SNAPSHOTS": str(tmp_path),
            }
            stack.workers.append(worker := WorkerProcess([f"cd {tmp_path}\n{script}"], tmp_path, env, ("bash", "-c")))
            worker.wait_for_log("Ready")
            stack.send([{"tokens": ["サーバ"]}])
            assert stack.read("normalized", 1)[0].json["normalized"] == ["サーバー"]


def test_a_providers_extensions_are_sent(secured, tmp_path):
    """This broker ignores an extension, unless its name is one that the protocol reserves."""
    with Stack(secured, tmp_path) as stack:
        secured.create_topic(stack.topic("tokens"))
        flags = [*stack.flags, "--broker", secured.scram, "--tls-ca", secured.ca, "--sasl-token-provider"]
        names = "tokens:with_extensions", "tokens:with_a_reserved_extension"
        assert [run_nvstream("send", *flags, name, input="a\n", env=PROVIDERS).returncode for name in names] == [0, 1]


def test_the_acls_of_the_manual_are_enough_and_a_missing_one_is_named(secured, tmp_path):
    env = {"NVSTREAM_SASL_PASSWORD": PASSWORD, "NVSTREAM_SASL_USERNAME": "worker", "NVSTREAM_TLS_CA": str(secured.ca)}
    topic, group, transactions = ResourceType.TOPIC, ResourceType.GROUP, ResourceType.TRANSACTIONAL_ID
    with Stack(secured, tmp_path) as stack:

        def allow(*grants, user="worker"):
            acls = [
                AclBinding(kind, stack.topic(name), "PREFIXED", f"User:{user}", "*", operation, "ALLOW")
                for kind, names, operation in grants
                for name in names.split(",")
            ]
            for outcome in secured.admin.create_acls(acls).values():
                outcome.result()

        def start():
            return stack.worker("--broker", secured.scram, "--exactly-once", env=env, ready=False)

        on_the_cluster = AclBinding(
            ResourceType.BROKER, "kafka-cluster", "LITERAL", "User:worker", "*", "CREATE", "DENY"
        )
        secured.admin.create_acls([on_the_cluster])[on_the_cluster].result()
        allow((topic, "", "ALL"), (group, "", "ALL"), (transactions, "", "ALL"), user="another")  # so none is open
        allow(
            (topic, "tokens,lexicon", "READ"),
            (topic, "normalized,variants,dead,lexicon", "WRITE"),
            (topic, "dead,lexicon", "DESCRIBE_CONFIGS"),
            (group, "workers", "READ"),
        )
        for missing, remedy in [((topic, "", "CREATE"), "grant Create"), ((transactions, "workers.", "WRITE"), "id")]:
            worker = start()
            assert worker.wait() == 1
            assert re.search(rf"{remedy} (on it|{stack.prefix}.workers.)", worker.log().splitlines()[-1])
            allow(missing)
        worker = start().wait_until_ready()
        stack.send([{"tokens": ["サーバ"]}, b"{"])
        assert [len(stack.read(name, 1)) for name in ("normalized", "variants", "dead")] == [1, 1, 1]
        assert worker.stop() == 0
        [deletion] = secured.admin.delete_consumer_groups([stack.topic("workers")]).values()
        deletion.result()
        assert "repeats cannot be ruled out" in start().wait_until_ready().log()


def test_each_command_needs_only_the_acls_of_the_manual(secured, tmp_path):
    env = {"NVSTREAM_SASL_PASSWORD": PASSWORD, "NVSTREAM_SASL_USERNAME": "worker", "NVSTREAM_TLS_CA": str(secured.ca)}
    writer, backup = "READ lexicon, WRITE lexicon", tmp_path / "lexicon.jsonl"
    commands = {
        "send": "WRITE tokens",
        "watch normalized --no-follow": "READ normalized",
        "export state --output " + str(tmp_path / "copy"): "READ lexicon",
        "rule protect 申込": f"{writer}, READ usage",
        "rejudge": writer,
        "seed -": f"{writer}, READ usage, WRITE usage",
        "forget ズンダリンガ": f"{writer}, READ usage, WRITE usage, DELETE usage",
        "replay": "READ dead, READ dead.replayed, READ dead.replay, WRITE tokens, WRITE dead.replayed, "
        "DESCRIBE_CONFIGS tokens, DESCRIBE_CONFIGS normalized, CREATE dead.replayed",
        f"restore --replace {backup}": f"{writer}, WRITE variants, DESCRIBE_CONFIGS lexicon",
    }
    with Stack(secured, tmp_path) as stack:

        def acl(operation, name, user="worker", pattern="LITERAL", form=AclBinding):
            kind = ResourceType.GROUP if name == "dead.replay" else ResourceType.TOPIC
            return form(kind, stack.topic(name), pattern, f"User:{user}", "*", operation, "ALLOW")

        def grant(*acls):
            for outcome in secured.admin.create_acls(list(acls)).values():
                outcome.result()

        worker = stack.worker()
        stack.send([{"tokens": ["サーバ"]}, b"{"])
        assert [len(stack.read(name, 1)) for name in ("normalized", "dead")] == [1, 1]
        assert worker.stop() == 0
        backup.write_text(stack.run("watch", "lexicon", "--no-follow").stdout, "utf-8")
        grant(acl("ALL", "", "ANONYMOUS", "PREFIXED"), acl("ALL", "dead.replay", "ANONYMOUS"))  # so none is open
        for command, rights in commands.items():
            arguments = [*command.split(), "--broker", secured.scram, "--prefix", stack.prefix]
            assert "grant the ACLs" in run_nvstream(*arguments, input="ズンダリンガ", env=env).stderr
            grant(*(acl(*right.split()) for right in rights.split(",")))
            outcome = run_nvstream(*arguments, input="ズンダリンガ", env=env)
            assert (outcome.returncode, "uthoriz" in outcome.stderr) == (0, False), (command, outcome.stderr)
            granted = [acl(*right.split(), form=AclBindingFilter) for right in rights.split(",")]
            for deletion in secured.admin.delete_acls(granted).values():
                deletion.result()


def test_a_client_certificate_is_presented(secured):
    flags = ["send", "--broker", secured.mutual, "--tls-ca", secured.ca]
    assert run_nvstream(*flags, "--tls-cert", secured.client_certificate, input="文\n").returncode == 0
    assert run_nvstream(*flags, input="文\n").returncode == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tls-ca CA --sasl-username worker --sasl-password wrong-secret", "the login was refused"),
        ("--tls-ca CA --sasl-username worker --sasl-password wrong-secret --sasl-mechanism PLAIN", "login was refused"),
        ("--tls --sasl-username worker --sasl-password wrong-secret", "its certificate is not trusted"),
        ("--sasl-username worker --sasl-password wrong-secret", "--tls"),
        ("--tls-ca CA", "SASL"),
        ("--tls-ca CA --sasl-token-provider tokens:expired", "check that it accepts the token"),
        ("--tls-ca CA --sasl-token-provider tokens:broken", "tokens:broken raised RuntimeError: no credentials"),
        ("--tls-ca CA --sasl-token-provider tokens:missing", "cannot load --sasl-token-provider"),
    ],
)
def test_a_failed_login_is_one_line_that_names_the_cause(secured, flags, cause):
    arguments = [secured.ca if flag == "CA" else flag for flag in flags.split()]
    done = run_nvstream("worker", "--broker", secured.scram, *arguments, env=PROVIDERS)
    assert done.returncode == 1
    line, *more = done.stderr.splitlines()
    assert not more, done.stderr
    assert cause in line
    assert "wrong-secret" not in line
