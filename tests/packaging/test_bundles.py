"""The bundles. Each takes about a minute to build."""

import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from direct.dist.pefile import PEFile

from game import __version__
from tests.packaging.build_helpers import (
    CHECKOUT,
    NON_ASCII_NAME,
    assert_game_runs,
    copy_checkout,
    run_command,
)
from tools.bundling.contents import add_licences, add_sdl_library

# DLLs that Windows 10 provides, in addition to the api-ms-win-* API sets.
WINDOWS_SYSTEM_DLLS = {
    *("advapi32", "bcrypt", "gdi32", "imm32", "iphlpapi", "kernel32", "ole32", "oleaut32"),
    *("opengl32", "propsys", "rpcrt4", "setupapi", "shell32", "user32", "version", "winmm"),
    *("ws2_32", "wsock32"),
}


def build_bundles(system, tmp_path):
    source = copy_checkout(tmp_path / "source")
    run_command(sys.executable, "-m", "tools.bundling", system, cwd=source)
    return sorted((source / "dist").iterdir())


def unpack_bundle(archive, directory):
    shutil.unpack_archive(archive, directory)
    return directory / "gravelbar"


def assert_bundled_sdl_loads(bundle_root):
    """The dynamic loader's trace shows that the library is the bundle's, not the system's."""
    process = subprocess.run(
        [bundle_root / "gravelbar", "devices"],
        env=os.environ | {"LD_DEBUG": "libs"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert process.stdout == "No controller is connected.\n"
    assert f"calling init: {bundle_root}/sdl2/libSDL2-2.0.so" in process.stderr
    assert [path.name for path in bundle_root.rglob("*SDL2*.so*")] == ["libSDL2-2.0.so"]
    assert (bundle_root / "licences/sdl.txt").is_file()
    assert any((bundle_root / "config/devices").glob("*.toml"))


def test_each_wheel_gives_its_licences_and_one_with_none_is_refused(tmp_path):
    with ZipFile(licensed := tmp_path / "good-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("good-1.0.dist-info/licenses/inner/COPYING", "terms")
        wheel.writestr("good/__init__.py", "")
    add_licences(tmp_path / "first", [licensed])
    paths = (tmp_path / "first/licences/good-1.0").iterdir()
    assert {path.name: path.read_text() for path in paths} == {"inner-COPYING": "terms"}

    ZipFile(unlicensed := tmp_path / "bare-1.0-py3-none-any.whl", "w").close()
    with pytest.raises(SystemExit, match=r"bare-1\.0.* contains no licence file"):
        add_licences(tmp_path / "second", [unlicensed])


@pytest.mark.parametrize(
    ("library", "unused_library"),
    [
        ("libSDL2-2.0.so", "libSDL2_ttf-2.0.so"),
        ("SDL2.dll", "SDL2_ttf.dll"),
        ("SDL2.framework/Versions/A/SDL2", "SDL2_ttf.framework/Versions/A/SDL2_ttf"),
    ],
)
def test_only_sdl_itself_is_extracted_from_its_wheel(tmp_path, library, unused_library):
    with ZipFile(wheel_path := tmp_path / "pysdl2_dll-2.32-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"sdl2dll/dll/{unused_library}", "")
    with pytest.raises(SystemExit, match="contains no SDL2 library"):
        add_sdl_library(tmp_path, [wheel_path])
    with ZipFile(wheel_path, "a") as wheel:
        wheel.writestr(f"sdl2dll/dll/{library}", "")
    add_sdl_library(tmp_path, [wheel_path])
    directory = tmp_path / "sdl2"
    assert [path for path in directory.rglob("*") if path.is_file()] == [directory / library]


def test_the_list_of_licences_names_each_one():
    directory = CHECKOUT / "tools/bundling/licences"
    listed = {word.strip("(),") for word in (directory / "README.txt").read_text().split()}
    present = {path.name for path in directory.iterdir()} - {"README.txt"}
    assert {word for word in listed if word.endswith(".txt")} == present


@pytest.mark.sweep
def test_the_linux_bundle_flies_with_no_python_and_obeys_its_keys_file(tmp_path, player_home):
    (archive,) = build_bundles("linux", tmp_path)
    bundle_root = unpack_bundle(archive, tmp_path / NON_ASCII_NAME)
    shutil.rmtree(tmp_path / "source")
    before = set(bundle_root.rglob("*"))
    assert_game_runs([bundle_root / "gravelbar"], player_home)
    assert_bundled_sdl_loads(bundle_root)
    assert set(bundle_root.rglob("*")) == before

    keys_path = bundle_root / "config/keys.toml"
    keys_path.write_text(
        keys_path.read_text("utf-8").replace('["at:w", "page_up"]', '"f9"'), "utf-8"
    )
    assert "throttle_up: f9\n" in run_command(bundle_root / "gravelbar", "keys")
    assert run_command(bundle_root / "gravelbar", "--version") == f"Gravelbar {__version__}\n"


@pytest.mark.sweep
def test_the_windows_bundle_has_a_version_and_every_library_that_it_refers_to(tmp_path):
    (archive,) = build_bundles("windows", tmp_path)
    bundle_root = unpack_bundle(archive, tmp_path)
    binaries = [path for path in bundle_root.iterdir() if path.suffix in (".exe", ".dll", ".pyd")]
    binaries.append(bundle_root / "sdl2/SDL2.dll")
    imported = set()
    for path in binaries:
        with path.open("rb") as file:
            pe_file = PEFile()
            pe_file.read(file)
        imported |= {Path(name).stem.lower() for name in pe_file.imports}
    missing = imported - WINDOWS_SYSTEM_DLLS - {path.stem.lower() for path in binaries}
    assert "vcruntime140_1" in imported
    assert not {name for name in missing if not name.startswith("api-ms-win-")}
    assert __version__.encode("utf-16-le") in (bundle_root / "Gravelbar.exe").read_bytes()


@pytest.mark.sweep
def test_the_macos_bundles_have_their_data_where_the_game_looks(tmp_path):
    archives = build_bundles("macos", tmp_path)
    assert len(archives) == 2
    for archive in archives:
        app = unpack_bundle(archive, tmp_path / archive.stem) / "Gravelbar.app/Contents"
        properties = plistlib.loads((app / "Info.plist").read_bytes())
        assert properties["CFBundleShortVersionString"] == __version__
        for name in ("iconfile.icns", "config/keys.toml", "licences/python.txt"):
            assert (app / "Resources" / name).is_file()
        assert (app / "Resources/sdl2/SDL2.framework/Versions/A/SDL2").is_file()
        with ZipFile(archive) as zip_file:
            executable = zip_file.getinfo("gravelbar/Gravelbar.app/Contents/MacOS/Gravelbar")
        assert executable.external_attr >> 16 & 0o111
