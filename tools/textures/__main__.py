"""python -m tools.textures [NAME ...] writes the named files in game/render/textures; by default,
all."""

import argparse

from game.render.texture_files import get_texture_path, save_texels
from tools.textures.registry import TEXTURE_BUILDERS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.textures", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", choices=list(TEXTURE_BUILDERS))
    for name in parser.parse_args().names or TEXTURE_BUILDERS:
        path = get_texture_path(name)
        save_texels(name, TEXTURE_BUILDERS[name]())
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


main()
