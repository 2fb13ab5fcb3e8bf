"""The README's and the tutorials' commands run as they are written, and the manual's links lead somewhere."""

import os
import re
import subprocess

import pytest
from support.program import FARO, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_page(page, folder):
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    env = {name: value for name, value in os.environ.items() if not name.startswith("HADOOP_")}
    env |= {"PATH": f"{FARO.parent}:{os.environ['PATH']}", "FARO_HDFS_ROOT": str(folder / "hdfs")}
    result = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, env=env, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readmes_jobs_count_the_words(tmp_path):
    assert " ".join(run_page("README.md", tmp_path).split()) == "be 2 not 1 or 1 to 2 2 be 1 not 1 or 2 to"
    assert "wordcount" in (tmp_path / "counts.html").read_text()


def test_the_streaming_tutorial_runs_a_nightly_script_and_ranks(tmp_path):
    report = "/home\t2\n/shop\t1\n"
    assert run_page("docs/streaming.md", tmp_path).startswith(report)
    assert (tmp_path / "hdfs/reports/hits/2024-05-01/part-00000").read_text() == report
    assert (tmp_path / "hits/part-00000").read_text() == report
    ranked = sorted(part.read_text().split() for part in (tmp_path / "ranked").glob("part-*"))
    assert ranked == [["a", "10", "a", "9"], ["b", "1"]]


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)\) \|", (ROOT / "README.md").read_text()))
    assert listed == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
