import os
from pathlib import Path

import pytest

from game.common.errors import InputError
from game.storage import region_cache
from game.storage.region_cache import open_region
from game.storage.region_file import decode_region, read_region
from game.world.region_id import RegionId
from game.world.sources.procedural import generate
from tests.region_helpers import get_shared_region, store_shared_region


@pytest.fixture
def generated_seeds(monkeypatch):
    """Stub the generator, and return the list of seeds that it is called with."""
    seeds, region = [], get_shared_region()
    monkeypatch.setattr(generate, "generate_region", lambda seed, _: seeds.append(seed) or region)
    return seeds


def test_a_region_is_made_once_and_then_opened(generated_seeds):
    fractions = []
    first = open_region(RegionId(1), lambda fraction, text: fractions.append(fraction))
    assert open_region(RegionId(1)).strips == first.strips
    assert generated_seeds == [1]
    assert fractions[-1] == 1


def test_only_the_regions_last_opened_are_kept(player_home, generated_seeds):
    directory = store_shared_region(player_home).parent
    os.utime(region_cache.get_region_path(RegionId(1)), (0, 0))
    for seed in range(10, 20):
        region_cache.get_region_path(RegionId(seed)).touch()
        os.utime(region_cache.get_region_path(RegionId(seed)), (seed, seed))
    (directory / "mine.region").touch()
    os.utime(directory / "mine.region", (0, 0))
    open_region(RegionId(1))
    open_region(RegionId(2))
    expected_names = {
        region_cache.get_region_path(RegionId(seed)).name for seed in (1, 2, 16, 17, 18, 19)
    }
    assert {path.name for path in directory.iterdir()} == expected_names | {"mine.region"}


def test_a_damaged_file_is_made_again(player_home, generated_seeds):
    path = store_shared_region(player_home)
    data = path.read_bytes()
    path.write_bytes(data[:100_000])
    open_region(RegionId(1))
    assert path.read_bytes() == data


def test_another_seeds_file_is_not_taken_for_this_one(player_home, generated_seeds):
    store_shared_region(player_home).rename(region_cache.get_region_path(RegionId(2)))
    open_region(RegionId(2))
    assert generated_seeds == [2]


def test_an_earlier_generators_region_is_kept_but_not_used_for_its_seed(
    player_home, generated_seeds
):
    sample_path = Path(__file__).parents[1] / "samples" / "v1.region"
    sample = read_region(sample_path)
    cached_path = player_home / "regions" / f"{sample.id.key}.region"
    cached_path.parent.mkdir()
    sample_path.copy(cached_path)
    assert open_region(RegionId(sample.seed)).generator_version > sample.generator_version
    assert generated_seeds == [sample.seed]
    assert read_region(cached_path).strips == sample.strips


def test_an_unwritable_directory_does_not_stop_the_game(player_home, generated_seeds):
    (player_home / "regions").write_text("in the way")
    assert open_region(RegionId(1)).seed == 1


def test_another_generators_region_is_never_generated(generated_seeds):
    with pytest.raises(InputError, match="region 1-v1: this release cannot generate it"):
        open_region(RegionId(1, generator_version=1))
    assert generated_seeds == []


def test_a_huge_seed_is_refused():
    with pytest.raises(InputError, match="seed: must lie between"):
        open_region(RegionId(10**400))


def test_a_stored_file_is_reused_only_if_it_encodes_the_same_region(player_home):
    sample = read_region(Path(__file__).parents[1] / "samples" / "v1.region")
    stored = store_shared_region(player_home)
    assert region_cache.get_region_bytes(open_region(RegionId(1))) == stored.read_bytes()
    stored.rename(region_cache.get_region_path(sample.id))
    assert decode_region(region_cache.get_region_bytes(sample), "carried").name == sample.name
