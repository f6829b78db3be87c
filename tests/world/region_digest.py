"""Print the digest of each seed's region: `python -m tests.world.region_digest SEED...`."""

import hashlib
import sys

import msgspec

from game.world.scatter import TILE_SIZE_M
from game.world.sources.procedural.generate import generate_region


def compute_digest(region):
    """Hash the content, including trees and boulders. A file's bytes would also depend on zlib."""
    digest = hashlib.sha256(msgspec.json.encode([region.name, region.strips, region.props]))
    heights, cover_pairs = region.copy_stored_layers()
    for layer in (heights, region.shore, *cover_pairs, *region.rivers):
        digest.update(layer.tobytes())
    for instances in generate_home_scatter(region):
        for column in instances:
            digest.update(column.tobytes())
    return digest.hexdigest()[:16]


def generate_home_scatter(region):
    """The trees and boulders of 16 x 16 tiles, centred on the home strip."""
    home = region.strips[0]
    corner = int(home.east_m // TILE_SIZE_M) - 8, int(home.north_m // TILE_SIZE_M) - 8
    return region.generate_trees(*corner, 16), region.generate_boulders(*corner, 16)


if __name__ == "__main__":
    for seed in sys.argv[1:]:
        print(seed, compute_digest(generate_region(int(seed), lambda *_: None)), flush=True)
