"""NativeShuffle, in Hadoop's place in a reduce, gives the reducer what Hadoop gave it in the recordings."""

from types import SimpleNamespace

import pytest
from support import old_certificates
from support.aux_services import AuxServices
from support.certificates import MUTUAL_TLS, Identity
from support.cluster import VERSION
from support.cluster_site import JAR, LIBRARY, NATIVE_SHUFFLE, require_yarn_build, write_site
from support.hadoop import QUICK_START, java
from support.program import defines
from support.recordings import Recording
from support.servers import maps_file, real_handler, secret_file, serve_recordings, spill_key_words

NATIVE = NATIVE_SHUFFLE | {"faro.yarn.native.library": LIBRARY, "mapreduce.reduce.memory.mb": 1024}
HADOOPS_SHUFFLE = dict.fromkeys(NATIVE_SHUFFLE, "org.apache.hadoop.mapreduce.task.reduce.Shuffle")
TLS = {"mapreduce.shuffle.ssl.enabled": "true"}


def reduce(case, server, folder, settings, host="127.0.0.1", status=0):
    """Returns the result of partition 0."""
    require_yarn_build()
    words = ["--job", case.job_id, "--partition", 0, "--secret-file", secret_file(folder, case.secret)]
    words += ["--maps", maps_file(folder, server.port, case.maps, host)]
    words += spill_key_words(case, folder)
    words += defines(case.settings | NATIVE | settings)
    flags = [*QUICK_START, "-Xmx256m", "-Xcheck:jni"]
    return java("RealReduce", *words, version=VERSION, flags=flags, class_path=[JAR, folder], status=status)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("text-long-keys", {}),
        ("text-equal-keys", {"mapreduce.reduce.shuffle.memory.limit.percent": 0}),
        ("key-double", {}),
        ("codec-lz4-big", {}),
        ("encrypted-snappy-spills", {}),
        ("empty", {}),
    ],
)
def test_the_merged_records_are_hadoops(tmp_path, name, settings):
    case = Recording(name)
    with serve_recordings(tmp_path, [case]) as server:
        result = reduce(case, server, tmp_path, settings)
    assert "Falling back" not in result.stderr
    case.assert_merged(0, result.stdout)


def test_tls_follows_an_ssl_client_xml_that_names_a_pem_file(tmp_path):
    case, identity = Recording("text-plain"), Identity(tmp_path, "localhost")
    write_site(tmp_path / "ssl-client.xml", {"ssl.client.truststore.location": identity.certificate})
    with serve_recordings(tmp_path, [case], settings=identity.server_settings()) as server:
        result = reduce(case, server, tmp_path, TLS, "localhost")
    assert "Falling back" not in result.stderr
    case.assert_merged(0, result.stdout)


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    with AuxServices(tmp_path_factory.mktemp("stores")) as driver:
        yield driver


@pytest.mark.parametrize("kind", ["jks", "jceks"])
def test_java_stores_and_a_credential_provider_give_the_key_that_the_server_trusts(tmp_path, stores, kind):
    case, authority = Recording("text-plain"), Identity(tmp_path, "authority")
    node, own = (Identity(tmp_path, name, issuer=authority) for name in ("node", "own"))
    keys = [Identity(tmp_path, "before").pkcs12, own.pkcs12, Identity(tmp_path, "after").pkcs12]
    client = stores.store("ssl.client.keystore", tmp_path / "keys", keys, kind, key_password="another")
    client |= stores.store("ssl.client.truststore", tmp_path / "trust", [authority.certificate], kind)
    write_site(tmp_path / "tasks.xml", stores.with_provider(client, tmp_path / "passwords.jceks"))
    settings = node.server_settings() | MUTUAL_TLS | {"ssl.server.truststore.location": authority.certificate}
    with serve_recordings(tmp_path, [case], settings=settings) as server:
        result = reduce(
            case, server, tmp_path, MUTUAL_TLS | {"hadoop.ssl.client.conf": "tasks.xml"}, "localhost"
        )
    assert "Falling back" not in result.stderr
    case.assert_merged(0, result.stdout)


@pytest.mark.parametrize("kind", [*old_certificates.KINDS, "expired, and not itself trusted", "not trusted"])
def test_a_servers_certificate_is_accepted_just_where_hadoops_reducer_accepts_it(tmp_path, stores, kind):
    case, is_good = Recording("text-plain"), kind in old_certificates.KINDS
    if is_good:
        store, trusted = old_certificates.old_certificate(tmp_path, kind)
    elif kind == "not trusted":
        store, trusted = Identity(tmp_path, "node").pkcs12, Identity(tmp_path, "other").certificate
    else:
        store, trusted = old_certificates.expired_from_an_authority(tmp_path)
    write_site(
        tmp_path / "ssl-client.xml", stores.store("ssl.client.truststore", tmp_path / "trust", [trusted])
    )
    write_site(tmp_path / "ssl-server.xml", stores.store("ssl.server.keystore", tmp_path / "keys", [store]))
    job = [[case.local_dir], [case.job_id], case.user, case.secret]
    with real_handler(tmp_path, *job, settings=TLS, class_path=[tmp_path]) as port:
        for plugin in (HADOOPS_SHUFFLE, {}):
            server = SimpleNamespace(port=port)
            result = reduce(case, server, tmp_path, TLS | plugin, "localhost", status=0 if is_good else 1)
            assert "Falling back" not in result.stderr
            if is_good:
                case.assert_merged(0, result.stdout)
    assert is_good or "certificate is not accepted" in result.stderr


@pytest.mark.parametrize("container_mb", [1, 320])
def test_a_reduce_is_native_with_no_room_outside_the_heap(tmp_path, container_mb):
    case = Recording("text-plain")
    settings = {"mapreduce.reduce.memory.mb": container_mb, "mapreduce.reduce.input.buffer.percent": 0}
    with serve_recordings(tmp_path, [case]) as server:
        result = reduce(case, server, tmp_path, settings)
    assert "Falling back" not in result.stderr
    case.assert_merged(0, result.stdout)


def test_an_output_that_cannot_be_had_is_a_failed_fetch_and_gives_no_records(tmp_path):
    case = Recording("text-plain")
    with serve_recordings(tmp_path, [case]) as server:
        server.remove_job(case.job_id)
        result = reduce(case, server, tmp_path, {}, status=1)
    assert "failed fetches" in result.stderr
    assert result.stdout == b""
