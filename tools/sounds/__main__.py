"""python -m tools.sounds [NAME ...] writes the named files in sounds/; by default, all."""

import argparse

from game.common.paths import get_asset_directory
from tools.sounds.registry import LOOPS, ONE_SHOTS, build_sound


def main() -> None:
    known_names = [*LOOPS, *ONE_SHOTS]
    parser = argparse.ArgumentParser(prog="python -m tools.sounds", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known_names))
    names = parser.parse_args().names or known_names
    if unknown_names := set(names) - set(known_names):
        parser.error(f"no sound is named {', '.join(sorted(unknown_names))}")
    for name in names:
        size_bytes = (get_asset_directory("sounds") / f"{name}.ogg").write_bytes(build_sound(name))
        print(f"{name}.ogg: {size_bytes / 1000:.0f} kB")


main()
