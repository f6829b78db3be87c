"""python -m tools.models [NAME...] rebuilds the named files in models/; by default, all."""

import argparse

from game.common.paths import get_asset_directory
from tools.models import ibex, jaeger, marten, pipit
from tools.models.glb import encode_glb

BUILDERS = {
    "pipit": pipit.build_model,
    "marten": marten.build_model,
    "ibex": ibex.build_model,
    "jaeger": jaeger.build_model,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.models", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BUILDERS))
    names = parser.parse_args().names or list(BUILDERS)
    if unknown_names := set(names) - set(BUILDERS):
        parser.error(f"no such aircraft: {', '.join(sorted(unknown_names))}")
    for name in names:
        path = get_asset_directory("models") / f"{name}.glb"
        path.write_bytes(encode_glb(BUILDERS[name]()))
        print(path)


if __name__ == "__main__":
    main()
