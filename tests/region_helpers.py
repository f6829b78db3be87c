"""Regions for tests, generated once and cached on disk across runs and workers."""

import shutil
from functools import lru_cache
from pathlib import Path

import pytest

from game.storage.region_cache import get_region_path, open_region
from game.world.region import Region
from game.world.region_id import RegionId

_CACHE_HOME = Path(__file__).parents[1] / ".pytest_cache" / "shared_home"


@lru_cache(maxsize=2)
def get_shared_region(seed: int = 1) -> Region:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAVELBAR_HOME", str(_CACHE_HOME))
        patch.setattr("game.storage.region_cache.MAX_CACHED_REGIONS", 100)
        return open_region(RegionId(seed))


def open_shared_region(region_id: RegionId) -> Region:
    """A replacement for `open_region`."""
    return get_shared_region(region_id.seed)


def store_shared_region(home: Path, seed: int = 1) -> Path:
    """Copy the region into the user data directory `home`, so that the game skips generation."""
    get_shared_region(seed)
    relative_path = Path("regions") / get_region_path(RegionId(seed)).name
    (home / relative_path).parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(_CACHE_HOME / relative_path, home / relative_path)
