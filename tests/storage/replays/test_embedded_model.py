import json
import shutil
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.app.replay_source import ReplaySource
from game.common.errors import InputError
from game.gameplay.flight import Flight
from game.gameplay.flight_config import FlightConfig, FlightOptions
from game.sim.initial_conditions import InitialConditions
from game.storage.replays.files import list_replays, read_replay, save_replay
from game.world.flat_terrain import FlatTerrain

DAMAGE_OPERATIONS = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "truncated_in_json": lambda path: path.write_bytes(path.read_bytes()[:100]),
    "truncated_in_buffer": lambda path: path.write_bytes(path.read_bytes()[:-100]),
}
parametrize_damage = pytest.mark.parametrize(
    "damage", DAMAGE_OPERATIONS.values(), ids=DAMAGE_OPERATIONS
)


@pytest.fixture
def model_path(tmp_path):
    return shutil.copyfile(load_aircraft("pipit").model_path, tmp_path / "mine.glb")


def start_recording(model_path):
    mission = Mock(title="Test", start=InitialConditions(), markers=(), landings=(), result=None)
    aircraft = replace(load_aircraft("pipit"), model_path=model_path)
    config = FlightConfig(FlatTerrain(), aircraft, lambda _: mission, autopilot=True)
    return ReplaySource(Flight(config, FlightOptions(), None))


@parametrize_damage
def test_a_model_damaged_in_flight_is_saved_as_it_was_flown(model_path, damage):
    recording = start_recording(model_path)
    expected = read_replay(save_replay(recording.create_replay())).aircraft.model_path.read_bytes()
    damage(model_path)
    saved = read_replay(save_replay(recording.create_replay()))
    assert saved.aircraft.model_path.read_bytes() == expected


@parametrize_damage
def test_a_model_damaged_before_recording_is_named_and_nothing_is_saved(model_path, damage):
    damage(model_path)
    replay = start_recording(model_path).create_replay()
    with pytest.raises(InputError, match=r"mine\.glb: the aircraft's model cannot be read"):
        save_replay(replay)
    assert not list_replays()


def test_a_truncated_external_buffer_is_named(tmp_path):
    (tmp_path / "mesh.bin").write_bytes(b"abc")
    model_path = tmp_path / "mine.gltf"
    model_path.write_text(json.dumps({"buffers": [{"uri": "mesh.bin", "byteLength": 4}]}))
    with pytest.raises(InputError, match=r"mine\.gltf: .*mesh\.bin is truncated"):
        save_replay(start_recording(model_path).create_replay())
