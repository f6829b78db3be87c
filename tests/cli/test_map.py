import json
from argparse import Namespace

import numpy as np
import pytest
from PIL import Image

from game.cli.map import run_command
from game.common.errors import InputError
from game.world import chart
from tests.region_helpers import get_shared_region, store_shared_region


@pytest.fixture(autouse=True)
def stored_region(player_home):
    store_shared_region(player_home)


def test_the_table_lists_every_strip_with_home_first(capsys):
    assert run_command(Namespace(seed=1, png=None, json=False)) == 0
    rows = capsys.readouterr().out.splitlines()[2:]
    rows, region = [row for row in rows if row and "size, m" not in row], get_shared_region()
    for row, strip in zip(
        rows, (*region.strips, *region.water_sites, *region.snow_sites), strict=True
    ):
        assert strip.name in row
    assert rows[0].endswith("home")


def test_json_and_a_chart_together(capsys, tmp_path):
    path = tmp_path / "new folder" / "chärt.png"
    assert run_command(Namespace(seed=1, png=path, json=True)) == 0
    image = np.array(Image.open(path))
    data, region = json.loads(capsys.readouterr().out), get_shared_region()
    entries = data["strips"]
    for key in ("water_sites", "snow_sites"):
        assert [entry["name"] for entry in data[key]] == [s.name for s in getattr(region, key)]
        assert all(entry.keys() == entries[0].keys() for entry in data[key])
    keys = "name kind east_m north_m elevation_m heading_deg length_m width_m"
    for entry, strip in zip(entries, get_shared_region().strips, strict=True):
        assert all(entry[key] == getattr(strip, key) for key in keys.split())
        x, y = chart.convert_to_chart_pixel(strip.east_m, strip.north_m, len(image))
        assert tuple(image[int(y), int(x)]) == chart.STRIP_COLOUR
    title = image[70:150, 80:500]
    assert (title == chart.PAPER_COLOUR).all(axis=2).sum() > 2000


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "Is a directory"), ("file/a.png", "Not a directory")]
)
def test_a_chart_that_cannot_be_written_is_explained(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=cause):
        run_command(Namespace(seed=1, png=tmp_path / name, json=False))
