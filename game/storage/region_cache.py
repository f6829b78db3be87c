"""The on-disk region cache: each region is generated once, then loaded from its file."""

import contextlib
import re
from pathlib import Path

from game.common.enums import MAX_SEED
from game.common.errors import InputError
from game.common.paths import get_user_data_directory
from game.storage.atomic import write_atomically
from game.storage.region_file import REGION_FORMAT, encode_region, is_encoding_of, read_region
from game.world.region import ProgressCallback, Region
from game.world.region_id import RegionId
from game.world.terrain import Terrain

MAX_CACHED_REGIONS = 6

_CACHED_NAME_PATTERN = re.compile(r"\d+-v\d+\.region")


def get_region_path(region_id: RegionId) -> Path:
    return get_user_data_directory() / "regions" / f"{region_id.key}.region"


def open_region(region_id: RegionId, progress: ProgressCallback | None = None) -> Region:
    """Load the cached region, or generate it. `progress` is called only during generation."""
    if not 0 <= region_id.seed <= MAX_SEED:
        raise InputError(f"seed: must lie between 0 and {MAX_SEED}")
    path = get_region_path(region_id)
    with contextlib.suppress(InputError):  # A missing or damaged file is regenerated.
        region = read_region(path)
        if region.id == region_id:
            with contextlib.suppress(OSError):
                path.touch()
            return region

    if not region_id.is_reproducible:
        raise InputError(f"region {region_id.key}: this release cannot generate it")

    # Imported lazily, because most launches load a cached region.
    from game.world.sources.procedural.generate import generate_region

    report_progress = progress or (lambda fraction, text: None)
    region = generate_region(region_id.seed, report_progress)
    report_progress(0.94, "Storing the region")
    # The game runs without the cache if the disk is full or read-only.
    with contextlib.suppress(OSError):
        write_atomically(path, encode_region(region))
        _prune_cache(path)
    report_progress(1.0, "Ready")
    return region


def get_region_bytes(region: Terrain) -> bytes:
    """Return `region` encoded, reusing a matching cache file to save 0.5 s of compression."""
    assert region.id, "a terrain with no id cannot be encoded"
    with contextlib.suppress(InputError):
        data = REGION_FORMAT.read_bytes(get_region_path(region.id))
        if is_encoding_of(region, data):
            return data
    return encode_region(region)


def _prune_cache(newest_path: Path) -> None:
    """Keep only the MAX_CACHED_REGIONS newest files. Careers and replays embed their regions."""
    paths = [
        path
        for path in newest_path.parent.iterdir()
        if _CACHED_NAME_PATTERN.fullmatch(path.name) and path != newest_path
    ]
    paths.sort(key=lambda path: path.lstat().st_mtime, reverse=True)
    for path in paths[MAX_CACHED_REGIONS - 1 :]:
        path.unlink()
