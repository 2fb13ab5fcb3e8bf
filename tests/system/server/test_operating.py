"""Jobs, signals, settings files, the admin port and the access log."""

import fcntl
import json
import os
import re
import signal
import subprocess
import time
import urllib.error

import pytest
from support.node import JOB, SECRET, USER, Node, attempt
from support.program import ROOT, faro
from support.recordings import FOLDER
from support.servers import FaroServer, wait_until
from support.shuffle_client import Connection, expected_body, sign, target

GOOD = target(JOB, 0, [attempt(0)])


def test_a_change_to_the_registry_holds_at_once_even_on_an_open_connection(node):
    node.write(0, [100])
    kept = target(JOB, 0, [attempt(0)], keep_alive=True)
    with node.serve() as server:
        for turn in range(10):
            with node.connect() as connection:
                assert connection.get(kept).status == 200
                if turn % 2:
                    server.remove_job(JOB)
                else:
                    server.add_job(JOB, USER, SECRET.strip())
                assert connection.get(kept).status == 401
            server.add_job(JOB, USER, SECRET)


def test_jobs_survive_kill_9_and_the_port_is_free_at_once(node):
    output = node.write(0, [100])
    with node.serve() as server:
        node.assert_serves([output])
        server.kill()
    with FaroServer(node.folder, node.local_dirs, port=server.port):
        node.assert_serves([output])


def test_removing_a_job_closes_its_files_and_no_others(node):
    other_job = "job_1700000000000_0008"
    output, other = node.write(0, [100]), node.write(0, [100], job=other_job)
    with node.serve() as server:
        server.add_job(other_job, USER, SECRET)
        node.assert_serves([output])
        assert node.get(target(other_job, 0, [attempt(0, other_job)])).status == 200
        assert str(output) in server.open_files()
        server.remove_job(JOB)
        wait_until(lambda: str(output) not in server.open_files())
        assert str(other) in server.open_files()


def test_a_job_that_nobody_removed_expires(node):
    node.write(0, [100])
    with node.serve(settings={"faro.shuffle.job.expiry": 3600}) as server:
        server.add_job("job_1_0001", USER, SECRET)
        assert node.get(GOOD).status == 200
        os.utime(server.jobs_dir / f"{JOB}.json", (0, 0))
        wait_until(lambda: node.get(GOOD).status == 401)
        assert [path.name for path in server.jobs_dir.iterdir()] == ["job_1_0001.json"]


def test_the_registry_is_private_versioned_and_lists_no_secret(tmp_path):
    jobs = tmp_path / "new folder/jobs"
    assert faro("job", "list", "--jobs-dir", jobs).stdout == b""
    for job in ("job_1_10", "job_1_0002"):
        faro(
            "job", "add", job, "--user", USER, "--secret-file", "/dev/stdin", "--jobs-dir", jobs, input=SECRET
        )
    assert jobs.stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o777 for path in jobs.iterdir()} == {0o600}
    fixture = ROOT / "tests/data/registration-1.json"
    assert (jobs / "job_1_0002.json").read_bytes() == fixture.read_bytes()
    listed = faro("job", "list", f"-Dfaro.shuffle.jobs.dir={jobs}").stdout.decode()
    assert re.fullmatch(r"job_1_0002\talice\t[-\dT:]+Z\njob_1_0010\talice\t[-\dT:]+Z\n", listed)
    assert "was not registered" in faro("job", "remove", "job_1_0003", "--jobs-dir", jobs).stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a job's registration"),
        ('{"version": 2, "user": "a", "secret": "00"}', "not of version 1"),
        ('{"version": 1, "user": "..", "secret": "00"}', "no valid user"),
        ('{"version": 1, "user": "a", "secret": 5}', "no valid secret"),
    ],
)
def test_a_damaged_registration_is_named_and_harms_no_other_job(node, content, cause):
    output = node.write(0, [100])
    with node.serve() as server:
        (server.jobs_dir / "job_1_0001.json").write_text(content)
        reply = node.get(target("job_1_0001", 0, [attempt(0)]))
        assert (reply.status, reply.body) == (500, b"")
        assert re.search(f"job_1_0001.json .*{cause}", server.log)
        node.assert_serves([output])
        listed = faro("job", "list", "--jobs-dir", server.jobs_dir, status=1)
        assert cause in listed.stderr and JOB.encode() in listed.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["../job_1_0001", "--user", "a", "--secret-file", "secret"], "not a job id"),
        ([JOB, "--user", "../a", "--secret-file", "secret"], "cannot be a user's name"),
        ([JOB, "--user", "a"], "either --secret-file or --credentials-file"),
        ([JOB, "--user", "a", "--secret-file", "absent"], "absent: No such file"),
        ([JOB, "--user", "a", "--secret-file", "/dev/null"], "is empty"),
    ],
)
def test_a_wrong_job_add_says_why_and_creates_nothing(tmp_path, words, cause):
    (tmp_path / "secret").write_bytes(SECRET)
    assert cause in faro("job", "add", *words, "--jobs-dir", "jobs", status=2, cwd=tmp_path).stderr
    assert not (tmp_path / "jobs").exists()


def test_a_secret_can_come_from_hadoops_credentials(node):
    node.write(0, [100])
    vectors = json.loads((FOLDER / "vectors.json").read_text())["credentials"]
    vector = next(one for one in vectors if "MapReduceShuffleToken" in one["secrets_hex"])
    with node.serve() as server:
        words = ["--user", USER, "--credentials-file", "/dev/stdin", "--jobs-dir", server.jobs_dir]
        faro("job", "add", JOB, *words, input=bytes.fromhex(vector["writable_hex"]))
        with Connection(
            server.port, bytes.fromhex(vector["secrets_hex"]["MapReduceShuffleToken"])
        ) as connection:
            assert connection.get(GOOD).status == 200


def test_after_a_401_the_log_points_out_a_secret_that_ends_in_a_newline(node):
    with node.serve() as server:
        reply = node.get(GOOD, UrlHash=sign(SECRET.rstrip(), f"{server.port}{GOOD}"))
        assert (reply.status, reply.body) == (401, b"Verification of the hashReply failed")
        assert "ends in a newline" in server.log


def is_refused(node):
    try:
        node.connect().close()
    except ConnectionError:
        return True
    return False


def test_sigterm_finishes_the_replies_under_way_and_then_exits(node):
    output = node.write(0, [20_000_000])
    with node.serve(settings={"faro.shuffle.drain.timeout": 600}) as server, node.connect() as idle:
        busy, head = node.begin([output])
        with busy:
            server.process.terminate()
            assert idle.is_closed()
            wait_until(lambda: is_refused(node))
            with pytest.raises(urllib.error.HTTPError, match="503"):
                server.page("/healthz")
            assert busy.stream.read(head.length) == expected_body([output], 0)
            assert busy.is_closed()
        assert server.process.wait(60) == 0


def test_the_end_of_stdin_stops_a_server_that_was_asked_to_watch_it(node):
    with node.serve("--stop-with-stdin", stdin=subprocess.PIPE) as server:
        assert server.page("/healthz") == "ok\n"
        server.process.stdin.close()
        assert server.process.wait(60) == 0


def test_the_admin_pages_count_what_happened_and_show_no_secret(tmp_path):
    node = Node(tmp_path, disks=['a "quoted"\ndisk'])
    output = node.write(0, [1000])
    with node.serve() as server:
        assert server.admin_url.startswith("http://127.0.0.1:")
        node.assert_serves([output, output])
        assert node.fetch([output], 1).status == 500
        assert node.get(GOOD, UrlHash=None).status == 401
        expected = {
            "outputs_ok_total": 1,
            "outputs_failed_total": 1,
            "connections": 0,
            'replies_total{status="200"}': 1,
            'replies_total{status="401"}': 1,
            'reply_seconds_bucket{le="+Inf"}': 3,
            "jobs": 1,
        }
        assert {name: server.metric(name) for name in expected} == expected
        assert 2000 < server.metric("output_bytes_total") < 2400
        assert server.metric("cache_hits_total") >= 1 and server.metric("cache_misses_total") >= 1
        status, metrics = server.page("/"), server.page("/metrics")
        assert f"{JOB}\t{USER}\t" in status and 'a "quoted"\\x0adisk\t0 errors' in status
        assert all(
            re.fullmatch(r'# .*|\w+(\{\w+="([^"\\]|\\.)*"\})? \S+', line) for line in metrics.splitlines()
        )
        assert not any(secret in status + metrics + server.log for secret in ("s3cret", SECRET.hex()))
        with pytest.raises(urllib.error.HTTPError, match="404"):
            server.page("/other")


def test_the_access_log_has_a_line_for_each_reply_and_follows_a_rotation(node):
    node.write(0, [100])
    log = node.folder / "access.log"
    with node.serve("--access-log", log) as server:
        node.get(GOOD)
        wait_until(log.read_text)
        assert re.fullmatch(rf'\S+Z 127.0.0.1 200 complete \d+ [\d.]+ "{re.escape(GOOD)}"\n', log.read_text())
        log.rename(log.with_suffix(".1"))
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "reopened" in server.log)
        node.get('/"\xff')
    assert re.fullmatch(r'\S+ \S+ 400 complete \d+ \S+ "/\\x22\\xff"\n', log.read_text())


def test_a_stop_loses_no_line_of_an_access_log_that_is_slow(node):
    node.write(0, [100])
    log = node.folder / "access.log"
    os.mkfifo(log)
    with open(log, "r+b", buffering=0) as pipe:
        filling = pipe.write(bytes(fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ)))
        with node.serve("--access-log", log) as server:
            for step in (lambda: node.get(GOOD), lambda: node.get(GOOD), server.process.terminate):
                step()
                time.sleep(0.3)  # The server is stuck in writing the first line, which no one can see.
            assert len(pipe.read(filling)) == filling
            server.process.wait()
        os.set_blocking(pipe.fileno(), False)
        assert pipe.read(filling).count(b" 200 complete ") == 2


def test_it_starts_from_a_nodes_own_files(tmp_path):
    node = Node(tmp_path, disks="ab")
    output = node.write(0, [100], disk=1)
    sites = {
        "yarn": {"base": tmp_path, "yarn.nodemanager.local-dirs": "file://${base}/a,\n  ${base}/b"},
        "mapred": {"mapreduce.shuffle.connection-keep-alive.enable": "true", "mapreduce.shuffle.port": 1},
    }
    words = []
    for name, values in sites.items():
        rows = [
            f"<property><name>{k}</name><value>{v}</value><final>true</final></property>"
            for k, v in values.items()
        ]
        (tmp_path / f"{name}-site.xml").write_text(f"<configuration>{''.join(rows)}</configuration>")
        words += ["--conf", tmp_path / f"{name}-site.xml"]
    node.local_dirs = []
    with node.serve(*words):
        node.assert_serves([output])
        assert node.get(GOOD).headers["connection"] == "Keep-Alive"


def test_the_sample_file_works_as_it_is_and_with_every_setting_uncommented(node):
    output = node.write(0, [100])
    sample = ROOT / "conf/faro.yaml"
    with node.serve("--conf", sample):
        node.assert_serves([output])
    keys = re.findall(r"^#?([a-z][\w.-]+):", sample.read_text(), re.MULTILINE)
    whole = node.folder / "whole.yaml"
    whole.write_text(re.sub(r"^#(?=[a-z])", "", sample.read_text(), flags=re.MULTILINE))
    faro("conf", "--conf", whole)
    known = faro("conf").stdout.decode()
    assert len(keys) > 10 and [key for key in keys if key not in known] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--jobs-dir", "j"], "--local-dir"),
        (["--local-dir", "."], "--jobs-dir"),
        (["--local-dir", ".", "--jobs-dir", "/dev/null/j"], "/dev/null/j"),
        (["--local-dir", ".", "--jobs-dir", "j", "--port", "65536"], "--port"),
        (
            ["--local-dir", ".", "--jobs-dir", "j", "-Dmapreduce.shuffle.max.connections=many"],
            "max.connections",
        ),
        (
            ["--local-dir", ".", "--jobs-dir", "j", "-Dmapreduce.shuffle.ssl.enabled=true"],
            "needs a certificate",
        ),
        (["--local-dir", ".", "--jobs-dir", "j", "--access-log", "absent/log"], "absent/log"),
    ],
)
def test_wrong_usage_is_named(tmp_path, words, cause):
    assert cause in faro("serve", *words, status=2, cwd=tmp_path).stderr


def test_a_port_that_is_taken_is_named(node):
    with node.serve() as server:
        words = ["--local-dir", node.folder, "--jobs-dir", server.jobs_dir, "--port", server.port]
        assert f"127.0.0.1:{server.port}: Address already in use" in faro("serve", *words, status=1).stderr
