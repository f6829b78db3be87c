import shutil

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.common.errors import InputError
from game.common.paths import get_asset_directory


def test_a_players_copy_never_hides_the_shipped_aircraft(player_home):
    (player_home / "aircraft").mkdir()
    copy_path = player_home / "aircraft" / "pipit.toml"
    shutil.copy(get_asset_directory("config") / "aircraft" / "pipit.toml", copy_path)
    assert load_aircraft("My-Pipit").key == "my_pipit"
    copy_path.write_text("name = ")
    assert load_aircraft("pipit").name == "Pipit"
    with pytest.raises(InputError, match=r"home.aircraft.pipit\.toml"):
        load_aircraft("my-pipit")
