"""Freeze the game, add its data and create an archive, for each target."""

import argparse
import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout
from pathlib import Path
from typing import get_args

from direct.dist.commands import bdist_apps
from setuptools import Distribution

from game import __version__
from tools.bundling import contents, freezing
from tools.bundling.targets import TARGETS, BundleTarget, System
from tools.virtual_environment import CHECKOUT

MAX_ARCHIVE_BYTES = 80_000_000
_BUILD_DIRECTORY = CHECKOUT / "build" / "bundle"
_WINDOWS_RUNTIME = "msvc-runtime==14.44.35112"


def build_bundle(target: BundleTarget) -> Path:
    # If a stale wheel remained, the freezer could use either version.
    shutil.rmtree(_BUILD_DIRECTORY, ignore_errors=True)
    wheels = _download_wheels(target)
    os.chdir(CHECKOUT)
    distribution = Distribution({"name": "gravelbar", "version": __version__})
    build_command = distribution.command_obj["build_apps"] = freezing.BuildApps(distribution)
    vars(build_command).update(
        freezing.make_build_options(target, wheels), build_base=str(_BUILD_DIRECTORY)
    )
    build_command.ensure_finalized()
    with (
        (_BUILD_DIRECTORY / "freezer.log").open("w", encoding="utf-8") as log,
        redirect_stdout(log),
    ):
        build_command.run()  # Prints thousands of false reports of missing modules.
    bundle_root = _BUILD_DIRECTORY / target.platform_tags[0]
    _add_resources(bundle_root, target.system, wheels)

    archiver = bdist_apps(distribution)
    archive_stem = CHECKOUT / "dist" / f"gravelbar-{__version__}-{target.system}-{target.machine}"
    archive_stem.parent.mkdir(exist_ok=True)
    if target.system == "linux":
        archiver.create_tarball(str(archive_stem), str(bundle_root), "gz")
        return Path(f"{archive_stem}.tar.gz")
    archiver.create_zip(str(archive_stem), str(bundle_root))
    return Path(f"{archive_stem}.zip")


def _download_wheels(target: BundleTarget) -> list[Path]:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = list(project["dependencies"])
    if target.system == "windows":
        requirements.append(_WINDOWS_RUNTIME)
    platform_options = [f"--platform={tag}" for tag in target.platform_tags]
    pip_arguments = ["download", "--quiet", "--only-binary=:all:", f"--dest={_BUILD_DIRECTORY}"]
    pip_arguments += [*platform_options, *requirements]
    if subprocess.call([sys.executable, "-m", "pip", *pip_arguments]):
        raise SystemExit("pip could not download the wheels; its error is above.")
    return sorted(_BUILD_DIRECTORY.glob("*.whl"))


def _add_resources(bundle_root: Path, system: System, wheels: list[Path]) -> None:
    data_directory = bundle_root
    if system == "macos":
        contents.update_info_plist(bundle_root / "Gravelbar.app")
        data_directory = bundle_root / "Gravelbar.app" / "Contents" / "Resources"
    if system == "windows":
        contents.add_windows_runtime(bundle_root, wheels)
    contents.add_data(data_directory)
    contents.add_sdl_library(data_directory, wheels)
    contents.add_licences(data_directory, wheels)
    contents.add_readme(bundle_root, data_directory, system)


def main() -> None:
    known_systems = get_args(System)
    parser = argparse.ArgumentParser(prog="tools/bundle.py", description="Put bundles in dist/.")
    parser.add_argument(
        "systems", nargs="*", metavar="|".join(known_systems), help="by default, all"
    )
    systems = parser.parse_args().systems or known_systems
    if unknown_systems := set(systems) - set(known_systems):
        parser.error(f"{min(unknown_systems)!r} is not one of {', '.join(known_systems)}")
    for archive in [build_bundle(target) for target in TARGETS if target.system in systems]:
        size_bytes = archive.stat().st_size
        print(f"{archive.relative_to(CHECKOUT)}: {size_bytes / 1e6:.1f} MB")
        if size_bytes > MAX_ARCHIVE_BYTES:
            raise SystemExit(f"{archive.name} exceeds the {MAX_ARCHIVE_BYTES / 1e6:.0f} MB limit.")


main()
