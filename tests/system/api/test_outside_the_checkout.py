"""The examples, copied elsewhere, build against an installed faro and against a fetched one."""

import re
import shutil
import subprocess

import pytest
from support.program import BUILD, ROOT, faro, parts


def run(*words, **options):
    result = subprocess.run(
        [str(word) for word in words], capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == 0, f"{words}:\n{result.stdout[-5000:]}{result.stderr[-5000:]}"
    return result.stdout


def as_in_this_build(*names):
    cache = (BUILD / "CMakeCache.txt").read_text()
    return [
        f"-D{name}={value}" for name, value in re.findall(r"(?m)^(\w+):\w+=(.*)$", cache) if name in names
    ]


def compiler_options():
    kinds = ("CMAKE_CXX_FLAGS", "CMAKE_CXX_FLAGS_RELEASE", "CMAKE_CXX_FLAGS_DEBUG", "CMAKE_EXE_LINKER_FLAGS")
    return ["-GNinja", *as_in_this_build("CMAKE_BUILD_TYPE", "CMAKE_CXX_COMPILER_LAUNCHER", *kinds)]


def assert_counts_words(program, folder):
    (folder / "in").write_text("b a b\n")
    faro("run", "count", folder / "in", folder / "out", program=program)
    assert parts(folder / "out") == {"part-r-00000": b"a\t1\nb\t2\n"}


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(ROOT / "examples", tmp_path / "my jobs")


def test_find_package_gives_a_program_that_can_be_moved_with_its_libraries(project, tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first place")
    prefix = (tmp_path / "first place").rename(tmp_path / "second place")
    assert faro("--version", program=prefix / "bin/faro").stdout.startswith(b"faro ")
    assert [path.name for path in (prefix / "include").iterdir()] == ["faro"]
    assert [path.name for path in (prefix / "include/faro").iterdir() if path.is_dir()] == ["detail"]

    with (project / "CMakeLists.txt").open("a") as file:
        file.write("faro_make_portable(word_count)\n")
    build = tmp_path / "build"
    run("cmake", "-S", project, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", *compiler_options())
    run("cmake", "--build", build, "--target", "word_count")
    moved = build.rename(tmp_path / "moved")
    assert_counts_words(moved / "word_count", tmp_path)
    found = re.findall(r"(\S+)\.so\S* => (\S+)", run("ldd", moved / "word_count"))
    glibc = {"libc", "libm", "libresolv", "libpthread", "libdl", "librt"}
    assert {name for name, path in found if not path.startswith(str(moved))} <= glibc


def test_fetch_content_builds_faro_from_a_git_url(project, tmp_path, monkeypatch):
    if "ccache" not in str(as_in_this_build("CMAKE_CXX_COMPILER_LAUNCHER")):
        pytest.skip("without ccache, this would compile all of faro again")
    origin = shutil.copytree(ROOT, tmp_path / "origin", ignore=shutil.ignore_patterns(".*", "build", "tests"))
    git = ["git", "-C", origin, "-c", "user.name=faro", "-c", "user.email=faro@localhost"]
    run(*git, "init", "-b", "main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "-m", "Copy the working tree")
    options = ["-S", project, f"-DFARO_GIT_URL={origin.as_uri()}", *compiler_options()]
    run("cmake", *options, "-B", tmp_path / "first")

    # ccache reuses this build's objects if the sources lie the same way from the build folder.
    clone = tmp_path / "first/_deps/faro-src"
    build = clone / "build/release"
    monkeypatch.setenv("CCACHE_BASEDIR", str(clone))
    run(
        "cmake",
        *options,
        "-B",
        build,
        f"-DFETCHCONTENT_SOURCE_DIR_FARO={clone}",
        *as_in_this_build("FARO_WERROR"),
    )
    run("cmake", "--build", build, "--target", "word_count", "--parallel", 2)
    assert_counts_words(build / "word_count", tmp_path)
