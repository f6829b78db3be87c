"""The wheel and the sdist, installed outside the checkout."""

import os
import sys
import sysconfig
import tarfile
from zipfile import ZipFile

import pytest

from tests.packaging.build_helpers import (
    NON_ASCII_NAME,
    assert_game_runs,
    copy_checkout,
    run_command,
)


def build_distributions(source):
    """Return the wheel and the sdist. The wheel is built from the sdist, so it tests both."""
    run_command(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl")), next(source.glob("dist/*.tar.gz"))


def list_files(directory):
    return {
        path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()
    }


def test_the_wheel_holds_the_whole_game_and_nothing_else_and_runs_a_card(tmp_path, player_home):
    source = copy_checkout(tmp_path / "source")
    wheel, sdist = build_distributions(source)
    run_command(sys.executable, "-m", "twine", "check", "--strict", wheel, sdist)

    expected = {f"game/{name}" for name in list_files(source / "game")}
    for data_directory in ("config", "models", "sounds"):
        expected |= {
            f"game/{data_directory}/{name}" for name in list_files(source / data_directory)
        }
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
        archive.extractall(tmp_path / NON_ASCII_NAME)
    with tarfile.open(sdist) as archive:
        assert {".python-version", "check", "tools/bundle.py", "tests/conftest.py"} <= {
            name.partition("/")[2] for name in archive.getnames()
        }

    # -S excludes the editable install, which would supply any file missing from the wheel.
    path = os.pathsep.join([str(tmp_path / NON_ASCII_NAME), sysconfig.get_path("purelib")])
    command = sys.executable, "-S", "-m", "game", "run", "take-off"
    environment = {"GRAVELBAR_HOME": str(player_home), "PYTHONPATH": path}
    assert "lift-off" in run_command(*command, env=environment, cwd=player_home)


@pytest.mark.sweep
@pytest.mark.parametrize("source_kind", ["wheel", "sdist", "git"])
def test_it_flies_once_pip_has_installed_it_with_its_dependencies(
    source_kind, tmp_path, player_home
):
    source = copy_checkout(tmp_path / "source")
    if source_kind == "git":
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        for step in (["init"], ["add", "."], [*author, "commit", "-m", "Copy"]):
            run_command("git", *step, cwd=source)
        project = f"git+{source.as_uri()}"
    else:
        project = build_distributions(source)[source_kind == "sdist"]
    run_command(sys.executable, "-m", "venv", tmp_path / "venv")
    run_command(tmp_path / "venv/bin/pip", "install", "--no-compile", project)
    assert_game_runs([tmp_path / "venv/bin/gravelbar"], player_home)
