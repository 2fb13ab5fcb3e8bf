"""A secured cluster: Kerberos, encrypted spills, and mutual TLS from JKS stores and a credential provider."""

import pytest
from hadoop.yarn.jobs import ENCRYPTED, NATIVE, SERVED_BYTES, SMALL, WORDS, assert_counts_words, assert_native
from support.aux_services import AuxServices
from support.certificates import Identity
from support.cluster_jobs import run_example, run_on_one_machine, start_faro
from support.cluster_site import FARO_SERVICE, write_site
from support.kerberos import KerberosCluster

TLS = {"mapreduce.shuffle.ssl.enabled": "true"}
ONE_REDUCE = SMALL | {"mapreduce.job.reduces": 1}
STORE_PASSWORD, KEY_PASSWORD = "made-up-store-word", "made-up-key-word"


def write_tls_files(folder, conf):
    authority = Identity(folder, "authority")
    with AuxServices(folder) as java:
        for role in ("server", "client"):
            own = Identity(folder, role, issuer=authority)
            keys = java.store(
                f"ssl.{role}.keystore",
                folder / f"{role}.jks",
                [own.pkcs12],
                "jks",
                STORE_PASSWORD,
                KEY_PASSWORD,
            )
            trust = java.store(
                f"ssl.{role}.truststore", folder / "trust.jks", [authority.certificate], "jks", STORE_PASSWORD
            )
            write_site(conf / f"ssl-{role}.xml", java.with_provider(keys | trust, folder / f"{role}.jceks"))


@pytest.fixture(scope="module")
def node(tmp_path_factory, words):
    mutual = {"hadoop.ssl.require.client.cert": "true"}
    cluster = KerberosCluster(tmp_path_factory.mktemp("secured"), mutual, TLS | ENCRYPTED)
    write_tls_files(tmp_path_factory.mktemp("stores"), cluster.folder / "conf")
    with cluster:
        cluster.fs("-put", words, WORDS)
        yield cluster.use_nodes(FARO_SERVICE, settings=cluster.node_settings | TLS)[0]


def assert_served(node, job, words, bytes_before):
    assert_counts_words(job, words)
    assert node.metric(SERVED_BYTES) - bytes_before >= job.counter("Reduce shuffle bytes") > 0
    assert "auth:KERBEROS" in (node.cluster.folder / "masters.log").read_text()
    said = job.said() + job.task_logs() + node.log.read_text()
    assert not any(secret in said for secret in (STORE_PASSWORD, KEY_PASSWORD, "PRIVATE KEY"))


@pytest.mark.parametrize("plugins", [{}, NATIVE], ids=["Hadoop's tasks", "native tasks"])
def test_a_java_job_runs(node, words, plugins):
    before = node.metric(SERVED_BYTES)
    job = run_example(node.cluster, "wordcount", WORDS, settings=ONE_REDUCE | plugins)
    assert_served(node, job, words, before)
    assert_native(job, *((2, 1) if plugins else (0, 0)))


def test_a_faro_job_runs(node, words):
    before = node.metric(SERVED_BYTES)
    job = start_faro(
        node.cluster, lambda out: ["run", "wordcount", f"hdfs://{WORDS}", out], ONE_REDUCE
    ).finish()
    assert_served(node, job, words, before)


def test_a_job_on_one_machine_uses_hdfs_with_the_users_login(node, words):
    assert_counts_words(run_on_one_machine(node.cluster, "run", "wordcount", f"hdfs://{WORDS}"), words)
