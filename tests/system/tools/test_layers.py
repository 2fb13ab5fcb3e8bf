"""Modules depend one way, as docs/architecture.md lists them."""

import re

import pytest
from support.program import ROOT

TASK_RUNNER = "engine api formats shipping plan task streaming chain recording jobs report local"
# Each may include only itself and those before it.
LAYERS = [
    *("include", "os", "conf", "codec", "record", "index_format"),
    *("shuffle_protocol", "shuffle_handler", "fetcher", "storage"),
    *(f"task_runner/{part}" for part in TASK_RUNNER.split()),
    *("yarn", "cli"),
]
# Only a job on one machine, and the command line, run a server.
SERVERS = {"shuffle_handler", "task_runner/local", "cli"}
NOT_MODULES = {"benchmarks", "build", "examples", "packaging", "tests", "tools"}


def layer_of(path):
    path = re.sub("^faro/", "include/faro/", path)
    return next((layer for layer in LAYERS if path.startswith(f"{layer}/")), None)


def is_allowed(source, included):
    user, used = layer_of(source), layer_of(included)
    if used == "shuffle_handler" and user not in SERVERS:
        return False
    return used is not None and LAYERS.index(used) <= LAYERS.index(user)


def sources():
    folders = (
        path
        for path in ROOT.iterdir()
        if path.is_dir() and path.name not in NOT_MODULES and path.name[0] != "."
    )
    return [str(file.relative_to(ROOT)) for folder in folders for file in folder.rglob("*.[ch]pp")]


def test_every_source_lies_in_a_known_layer():
    assert len(sources()) > 300
    assert [source for source in sources() if layer_of(source) is None] == []


def test_no_include_points_up_the_layers():
    ours = "|".join({"faro", *(layer.split("/")[0] for layer in LAYERS), *NOT_MODULES})
    pattern = re.compile(rf'^#\s*include\s*(?:"(?![\w.]+\.inc")|<(?=(?:{ours})/))([^">]+)', re.MULTILINE)
    includes = [
        (source, name) for source in sources() for name in pattern.findall((ROOT / source).read_text())
    ]
    assert len(includes) > 1000
    assert [include for include in includes if not is_allowed(*include)] == []


@pytest.mark.parametrize(
    ("source", "included"),
    [
        ("os/file.cpp", "conf/settings.hpp"),
        ("include/faro/job.hpp", "os/error.hpp"),
        ("fetcher/copier.cpp", "shuffle_handler/server.hpp"),
        ("task_runner/plan/planner.cpp", "task_runner/local/worker.hpp"),
        ("record/key_type.cpp", "../cli/command.hpp"),
    ],
)
def test_the_check_refuses(source, included):
    assert not is_allowed(source, included)


def test_the_manual_lists_the_layers_in_this_order():
    page = (ROOT / "docs/architecture.md").read_text()
    assert re.findall(r"^\| `([\w/]+?)(?:/faro)?/` \|", page, re.MULTILINE) == LAYERS
