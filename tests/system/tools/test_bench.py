"""tools/bench measures, compares and reports. Nothing here depends on how fast anything is."""

import importlib
import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support.program import BUILD, ROOT, faro

WITHOUT_DOWNLOADS = ["--without", "hadoop", "--without", "duckdb", "--without", "clickhouse"]
STORED = ROOT / "tests/data/bench_results.json"


def bench(*words, status=0):
    return faro(ROOT / "tools/bench", *words, program=sys.executable, status=status)


def sort_row(folder, build=BUILD, status=0):
    options = [
        "--scale",
        0.001,
        "--turns",
        2,
        "--protocol",
        "hot",
        "--build",
        build,
        "--work",
        folder / "work",
    ]
    return bench("sort", *options, *WITHOUT_DOWNLOADS, "--json", folder / "runs.json", status=status)


def test_contenders_take_turns_and_every_run_is_kept(tmp_path):
    result = sort_row(tmp_path)
    assert re.findall(r"hot \d: (\w+)", result.stderr) == ["faro", "GNU"] * 2
    entries = json.loads((tmp_path / "runs.json").read_text())["rows"]["sort"]["entries"]
    digests = [sample["digest"] for entry in entries for sample in entry["samples"]["hot"]]
    assert len(digests) == 4 and all(digest.startswith("10000 lines") for digest in digests)


@pytest.mark.parametrize("fault", ["sort -r", "sort | sed '$s/.$/!/'", "sort | sed 1d"])
def test_an_output_that_differs_fails_its_row(fault, tmp_path):
    programs = tmp_path / "build/bin"
    programs.mkdir(parents=True)
    for name in ("bench_generate", "bench_digest"):
        (programs / name).symlink_to(BUILD / "bin" / name)
    (programs / "faro").write_text(f"#!/bin/sh\n[ $1 = --version ] || cat in/* | {fault} > out\n")
    (programs / "faro").chmod(0o755)
    assert "the outputs differ" in sort_row(tmp_path, programs.parent, status=1).stderr
    assert json.loads((tmp_path / "runs.json").read_text())["rows"] == {}


SPAWNS_SLOWLY = """
import os, subprocess, sys
held = b"x" * 100_000_000
subprocess.run([sys.executable, "-c", "import time; held = b'x' * 50_000_000; time.sleep(0.5)"])
os.mkfifo("gate")
subprocess.Popen("sleep 0.5; : > gate", shell=True)
os.posix_spawnp("true", ["true"], os.environ, file_actions=[(os.POSIX_SPAWN_OPEN, 0, "gate", os.O_RDONLY, 0)])
"""


def test_memory_counts_children_but_not_a_parent_twice(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    processes = importlib.import_module("benchmarks.processes")
    assert 150 < processes.timed([sys.executable, "-c", SPAWNS_SLOWLY], tmp_path).memory_mb < 200


def test_stored_runs_give_medians_ratios_and_missed_targets(tmp_path):
    table = bench("--no-run", "--json", STORED, "--svg", tmp_path / "chart.svg").stdout.decode()
    cells = [[cell.strip() for cell in line.split("|")[2:6]] for line in table.splitlines()[4:]]
    assert cells == [
        ["faro", "2.00 s (1.00-9.00, 3 runs)", "", "400 MB: **missed**"],
        ["<peer>", "5.00 s (1 run)", "2.50x", "2x: met"],
    ]
    assert {"sort, against <peer>", "2.50x"} <= set(
        ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()
    )


def test_an_unknown_row_is_refused():
    assert "no row is called srot" in bench("srot", status=2).stderr


@pytest.mark.parametrize("kind", ["sorted", "reversed"])
def test_ordered_inputs_are_in_order(kind, tmp_path):
    subprocess.run([BUILD / "bin/bench_generate", kind, tmp_path, "100000", "3", "7"], check=True)
    lines = b"".join(path.read_bytes() for path in sorted(tmp_path.iterdir())).splitlines()
    assert len(lines) >= 1000 and lines == sorted(lines, reverse=kind == "reversed")


def test_an_extra_figure_is_judged_against_its_limit(tmp_path):
    stored = json.loads(STORED.read_text())
    row = next(iter(stored["rows"].values()))
    row["extra_limits"] = {"reads": 0.05, "bytes": 1.4}
    for sample in row["entries"][0]["samples"]["hot"]:
        sample["extras"] = {"reads": 0.04, "bytes": 1.5}
    (tmp_path / "runs.json").write_text(json.dumps(stored))
    table = bench("--no-run", "--json", tmp_path / "runs.json").stdout.decode()
    assert "reads 0.0400 (at most 0.05: met), bytes 1.50 (at most 1.4: **missed**)" in table


def test_a_page_gets_its_figures_and_keeps_its_prose(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- tools/bench summary so* -->\nstale\n<!-- end -->\nAfter\n")
    for _ in range(2):
        bench("--no-run", "--json", STORED, "--page", page)
        lines = [line for line in page.read_text().splitlines() if line]
        assert [lines[0], lines[-1], len(lines)] == ["Before", "After", 7]
        assert [cell.strip() for cell in lines[4].split("|")[2:4]] == ["2.00 s", "2.50x <peer>"]


def test_a_page_that_names_an_unmeasured_row_is_left_as_it_is(tmp_path):
    page = tmp_path / "page.md"
    text = "<!-- tools/bench details tiny -->\nold\n<!-- end -->\n"
    page.write_text(text)
    assert (
        "page.md: no row called tiny" in bench("--no-run", "--json", STORED, "--page", page, status=2).stderr
    )
    assert page.read_text() == text


@pytest.mark.parametrize(("reduces", "serial"), [(8, 1.0), (1, 5.0)])
def test_the_serial_part_is_the_time_outside_tasks_the_driver_and_a_lone_reduce(
    reduces, serial, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(ROOT)
    usage = importlib.import_module("benchmarks.processes").Usage(10, 9, 1, own_seconds=0.25, memory_mb=None)
    job = {"MILLIS_MAPS": 5250, "MILLIS_REDUCES": 4000, "TOTAL_LAUNCHED_REDUCES": reduces}
    (tmp_path / "counters").write_text(json.dumps({"org.apache.hadoop.mapreduce.JobCounter": job}))
    extras = importlib.import_module("benchmarks.serial").serial_extras(tmp_path / "counters", usage)
    assert extras["s outside tasks"] == 0.75
    assert extras["speed-up on 16 cores"] == pytest.approx(10 / (serial + (10 - serial) / 16))


def test_a_page_names_the_programs_that_measured_its_rows_and_a_chart_can_show_some_rows(tmp_path):
    stored = json.loads(STORED.read_text())
    row = stored["rows"]["sort"]
    stored["rows"] = {name: row | {"name": name, "program": f"faro {name}"} for name in ("old", "new")}
    runs, page, chart = tmp_path / "runs.json", tmp_path / "page.md", tmp_path / "chart.svg"
    runs.write_text(json.dumps(stored))
    page.write_text("".join(f"<!-- tools/bench machine{rows} -->\n<!-- end -->\n" for rows in ("", " old")))
    bench("--no-run", "--json", runs, "--page", page, "--svg", chart, "new")
    said = [line.partition(" on ")[0] for line in page.read_text().splitlines() if "Measured" in line]
    assert said == ["Measured with faro old and faro new", "Measured with faro old"]
    assert "new, against" in chart.read_text()
    assert "old, against" not in chart.read_text()


def test_a_row_says_when_the_host_took_much_of_the_cpu(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    turns = importlib.import_module("benchmarks.turns")
    row = turns.Row("sort", "sort, 1 GB", contenders=None)
    assert turns.title_of(row, "", 0.04) == "sort, 1 GB"
    said = "sort, 1 GB (at 0.2 of the size, disturbed: the host took 40% of the CPU time)"
    assert turns.title_of(row, "at 0.2 of the size", 0.4) == said


def test_keeping_cores_awake_asks_for_no_wake_up_time(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT)
    request = tmp_path / "latency"
    request.touch()
    with importlib.import_module("benchmarks.awake").kept_awake(request):
        assert request.read_bytes() == bytes(4)


def test_runs_are_not_added_to_those_of_another_machine(tmp_path):
    stored = json.dumps({**json.loads(STORED.read_text()), "machine": "64 cores of another"})
    (tmp_path / "runs.json").write_text(stored)
    assert "was measured on 64 cores of another" in sort_row(tmp_path, status=2).stderr
    assert (tmp_path / "runs.json").read_text() == stored
