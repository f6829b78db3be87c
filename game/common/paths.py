"""The locations of the game's assets and of the user's data."""

import contextlib
import os
import sys
from importlib import resources
from pathlib import Path
from typing import Literal

import font_source_sans_pro
import platformdirs

AssetDirectory = Literal[
    "config", "models", "sounds", "app/icons", "ui/shaders", "render/shaders", "render/textures"
]
# A bundle's code is frozen into its executable, so its assets are stored outside the packages.
IS_BUNDLED: bool = getattr(sys, "frozen", False)
HOME_VARIABLE = "GRAVELBAR_HOME"


def _get_bundle_directory() -> Path:
    directory = Path(sys.executable).resolve().parent
    return directory.parent / "Resources" if sys.platform == "darwin" else directory


def get_asset_directory(name: AssetDirectory) -> Path:
    if IS_BUNDLED:
        return _get_bundle_directory() / name
    package, _, subdirectory = name.partition("/")
    return Path(str(resources.files(f"game.{package}"))) / subdirectory


def get_font_path(weight: str) -> Path:
    directory = (
        _get_bundle_directory() / "fonts"
        if IS_BUNDLED
        else Path(font_source_sans_pro.font_directory)
    )
    return directory / f"SourceSansPro-{weight}.otf"


def expand_home(path: str | Path) -> Path:
    """Replace a leading ~ in a path that a player typed. An unknown ~user stays as it is."""
    with contextlib.suppress(RuntimeError, ValueError):
        return Path(path).expanduser()
    return Path(path)


def find_toml_file(name: str | Path, directory: Path = Path()) -> Path | None:
    """Return the file `name`.toml, relative to `directory`, if it exists."""
    path = directory / expand_home(f"{name}.toml")
    return path if path.is_file() else None


def resolve_toml_argument(argument: Path) -> Path:
    """Expand ~, and add .toml if `argument` names a file only with that suffix."""
    path = expand_home(argument)
    return path if path.exists() and not path.is_dir() else find_toml_file(argument) or path


def get_user_data_directory() -> Path:
    """Return the directory of the player's keys, settings and saves. It may not exist yet."""
    home = os.environ.get(HOME_VARIABLE)
    if home:
        return expand_home(home)
    return platformdirs.user_data_path("gravelbar", appauthor=False)
