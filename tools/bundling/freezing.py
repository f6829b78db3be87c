"""The options and overrides for Panda3D's `build_apps` command."""

import pkgutil
import re
import sys
import sysconfig
from pathlib import Path
from typing import Any
from unittest import mock

from direct.dist import pefile
from direct.dist.commands import build_apps

from game import __version__, cli
from tools.bundling.contents import ICON
from tools.bundling.targets import BundleTarget
from tools.virtual_environment import CHECKOUT

_ENTRY_POINT = "tools/bundling/entry_point.py"
# Imported dynamically or from extension modules, so the freezer does not detect them.
_HIDDEN_MODULES = [
    *(f"game.cli.{module.name}" for module in pkgutil.iter_modules(cli.__path__)),
    *("ctypes._layout", "decimal", "msgspec._utils", "uuid"),
    "numpy._core._exceptions",
]
# Referenced only by imports that never run. They would add libraries, some under the GPL.
_UNUSED_MODULES = [
    *("_crypt", "_curses", "_curses_panel", "_dbm", "_gdbm", "_hashlib", "_sqlite3", "_ssl"),
    *("_testcapi", "_testinternalcapi", "_tkinter", "_uuid", "readline", "tkinter"),
    *("_remote_debugging", "_testlimitedcapi", "_zstd", "compression.zstd"),
    "sdl2dll",  # locates a wheel's libraries; `entry_point.py` sets the bundle's path instead
    *("panda3d.egg", "panda3d.physics"),
    "_decimal",  # Panda3D's Linux wheel lacks its libmpdec; `decimal` then uses `_pydecimal`.
]


def make_build_options(target: BundleTarget, wheels: list[Path]) -> dict[str, Any]:
    return {
        "platforms": [target.platform_tags[0]],
        "wheels": wheels,
        "requirements_path": str(CHECKOUT / "pyproject.toml"),  # must exist, but is not read
        "gui_apps": {"gravelbar" if target.system == "linux" else "Gravelbar": _ENTRY_POINT},
        # On Windows, a GUI executable has no stdout.
        "console_apps": {"gravelbar-console": _ENTRY_POINT} if target.system == "windows" else {},
        "icons": {"*": [str(ICON)]},
        "plugins": ["pandagl", "p3openal_audio", *(["p3headlessgl"] * (target.system == "linux"))],
        "include_modules": {"*": _HIDDEN_MODULES},
        "exclude_modules": {"*": _UNUSED_MODULES},
        "exclude_patterns": [".*/**"],  # avoids scanning .venv and .git
        "prefer_discrete_gpu": True,
        "use_optimized_wheels": False,
    }


class BuildApps(build_apps):
    wheels: list[Path]

    def download_wheels(self, platform: str) -> list[str]:
        """Return `wheels`. The base method takes one tag, and its pip import breaks setuptools."""
        return list(map(str, self.wheels))

    def build_runtimes(self, platform: str, use_wheels: bool) -> None:
        # The freezer includes any importable module, so hide the build machine's site-packages.
        site_directories = sysconfig.get_path("purelib"), sysconfig.get_path("platlib")
        path = [str(CHECKOUT), *(entry for entry in sys.path if entry not in site_directories)]
        with mock.patch.object(sys, "path", path):
            super().build_runtimes(platform, use_wheels)

    def update_pe_resources(self, appname: str, runtime: Any) -> None:
        """Add version information with the icon: PE resources can be written only once."""
        add_section = pefile.PEFile.add_resource_section

        def add_version_first(pe_file: pefile.PEFile) -> None:
            major, minor, patch = map(int, re.findall(r"\d+", __version__)[:3])
            version_tuple = major, minor, patch, 0
            names = dict.fromkeys(("ProductName", "FileDescription"), "Gravelbar")
            versions = dict.fromkeys(("ProductVersion", "FileVersion"), __version__)
            pe_file.add_version_info(version_tuple, version_tuple, names | versions)
            add_section(pe_file)

        with mock.patch.object(pefile.PEFile, "add_resource_section", add_version_first):
            super().update_pe_resources(appname, runtime)
