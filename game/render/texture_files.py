"""The generated textures in render/textures.

They are numpy archives, with one plane per channel. Panda3D decodes a PNG file eight times more
slowly, and Pillow is not a run-time dependency.
"""

from pathlib import Path

import numpy as np

from game.common.paths import get_asset_directory
from game.world.grid import UInt8Array


def get_texture_path(name: str) -> Path:
    return get_asset_directory("render/textures") / f"{name.lower()}.npz"


def load_texels(name: str) -> UInt8Array:
    """Return the RGBA texels of the texture `name`, indexed [v, u, channel]."""
    with np.load(get_texture_path(name)) as archive:
        planes: UInt8Array = archive["planes"]
    return planes.transpose(1, 2, 0)


def save_texels(name: str, texels: UInt8Array) -> None:
    np.savez_compressed(get_texture_path(name), planes=texels.transpose(2, 0, 1).copy())
