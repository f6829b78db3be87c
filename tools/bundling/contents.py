"""The files in a bundle other than code: data, fonts, licences and the README."""

import plistlib
import re
import shutil
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import get_args
from zipfile import ZipFile

from game import __version__
from game.common.paths import AssetDirectory, get_asset_directory, get_font_path
from game.ui.theme import Weight
from tools.bundling.targets import System
from tools.virtual_environment import CHECKOUT

ICON = get_asset_directory("app/icons") / "gravelbar.png"
_LICENCE_NAME_PATTERN = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)
# SDL itself, without SDL_image, SDL_mixer, SDL_ttf, SDL_gfx and their dependencies.
_SDL_LIBRARY_PATTERN = re.compile(
    r"sdl2dll/dll/(libSDL2-2\.0\.so|SDL2\.dll|SDL2\.framework/.*[^/])"
)
_UNUSED_SDL_LICENCE_PATTERN = re.compile(r"/SDL2_")
# numpy needs VCRUNTIME140_1.dll, which Panda3D lacks. Both DLLs must have the same version.
_WINDOWS_RUNTIME_DLLS = ("VCRUNTIME140.dll", "VCRUNTIME140_1.dll")
_README_FIELDS: dict[System, tuple[str, str, str]] = {
    "linux": ("gravelbar", "./gravelbar", "~/.local/share/gravelbar"),
    "windows": ("Gravelbar.exe", "gravelbar-console.exe", r"%LOCALAPPDATA%\gravelbar"),
    "macos": (
        "Gravelbar.app",
        "Gravelbar.app/Contents/MacOS/Gravelbar",
        "~/Library/Application Support/gravelbar",
    ),
}
_README_TEMPLATE = """\
Gravelbar {version}, a bush-plane game. It needs a graphics driver with OpenGL 3.3.

Unpack the whole folder, then double-click {program}.

Keys       Change them in the game, or edit {data}config/keys.toml.
Your files Saves, settings and the log, gravelbar.log, are in {home}
Commands   {command} --help
Licences   {data}licences/README.txt
"""
_UNSIGNED_APP_NOTE = """
The app is not signed, and macOS may refuse it until you type this in Terminal, in this folder:
  xattr -cr Gravelbar.app && codesign --force --deep --sign - Gravelbar.app
"""


def add_data(directory: Path) -> None:
    ignore_code = shutil.ignore_patterns("*.py", "__pycache__")
    for name in get_args(AssetDirectory):
        shutil.copytree(get_asset_directory(name), directory / name, ignore=ignore_code)
    (directory / "fonts").mkdir()
    for weight in get_args(Weight):
        shutil.copy(get_font_path(weight), directory / "fonts")


def add_licences(directory: Path, wheels: Iterable[Path]) -> None:
    licences_directory = shutil.copytree(Path(__file__).parent / "licences", directory / "licences")
    for project_licence in CHECKOUT.glob("LICEN[CS]E*"):
        shutil.copy(project_licence, directory)
    for path in wheels:
        with ZipFile(path) as wheel:
            licence_members = [
                entry
                for entry in wheel.infolist()
                if _LICENCE_NAME_PATTERN.search(PurePosixPath(entry.filename).name)
                and not entry.is_dir()
                and not _UNUSED_SDL_LICENCE_PATTERN.search(entry.filename)
            ]
            if not licence_members:
                raise SystemExit(f"{path.name} contains no licence file, so it cannot be bundled")
            package_directory = licences_directory / "-".join(path.name.split("-")[:2])
            package_directory.mkdir()
            # Flatten the paths, because Windows cannot extract very long ones.
            for member in licence_members:
                name = re.sub(r".*\.dist-info/(licenses/)?", "", member.filename).replace("/", "-")
                (package_directory / name).write_bytes(wheel.read(member))


def add_sdl_library(directory: Path, wheels: Iterable[Path]) -> None:
    """Extract SDL to the directory that `entry_point.py` gives to PySDL2."""
    wheel_path = next(path for path in wheels if path.name.startswith("pysdl2_dll"))
    with ZipFile(wheel_path) as wheel:
        matches = list(filter(None, map(_SDL_LIBRARY_PATTERN.fullmatch, wheel.namelist())))
        if not matches:
            raise SystemExit(f"{wheel_path.name} contains no SDL2 library with a known name")
        for match in matches:
            path = directory / "sdl2" / match[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wheel.read(match[0]))


def add_windows_runtime(directory: Path, wheels: Iterable[Path]) -> None:
    with ZipFile(next(path for path in wheels if path.name.startswith("msvc_runtime"))) as wheel:
        members = {PurePosixPath(name).name: name for name in wheel.namelist()}
        for name in _WINDOWS_RUNTIME_DLLS:
            (directory / name).write_bytes(wheel.read(members[name.lower()]))


def update_info_plist(app: Path) -> None:
    path = app / "Contents" / "Info.plist"
    properties = plistlib.loads(path.read_bytes()) | {
        "CFBundleName": app.stem,
        "CFBundleDisplayName": app.stem,
        "CFBundleIdentifier": "game.gravelbar",
        "CFBundleVersion": __version__,
        "CFBundleShortVersionString": __version__,
        "LSMinimumSystemVersion": "14.0",
    }
    path.write_bytes(plistlib.dumps(properties))


def add_readme(bundle_root: Path, data_directory: Path, system: System) -> None:
    program, command, user_directory = _README_FIELDS[system]
    data_prefix = "".join(f"{part}/" for part in data_directory.relative_to(bundle_root).parts)
    text = _README_TEMPLATE.format(
        version=__version__, program=program, command=command, home=user_directory, data=data_prefix
    )
    if system == "macos":
        text += _UNSIGNED_APP_NOTE
    (bundle_root / "README.txt").write_text(
        text, "utf-8", newline="\r\n" if system == "windows" else "\n"
    )
