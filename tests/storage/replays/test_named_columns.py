import json
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import fields

from game.common.errors import InputError
from game.physics.gear.contact import ContactSnapshot
from game.sim.compressed_state_buffer import CompressedBlock
from game.sim.snapshot import Snapshot
from game.sim.trajectory_columns import COLUMNS, decode_state, encode_state
from game.storage.container_format import join_sections, split_sections
from game.storage.replays.ghosts import GHOST_FORMAT, encode_ghost, read_ghost

SAMPLES = Path(__file__).parents[2] / "samples"
TIME = ("time_s", 0.5, [0, 2])


def write_ghost(path, columns, surfaces=()):
    """Each of `columns` is a name, a step and the step count in each row."""
    table = {"columns": [{"name": name, "step": step} for name, step, _ in columns]}
    block = CompressedBlock.from_states(np.array([counts for _, _, counts in columns], np.int32).T)
    states = join_sections([json.dumps(table | {"surfaces": surfaces}).encode(), block.data])
    path.write_bytes(GHOST_FORMAT.add_header(join_sections([states])))
    return path


def test_columns_are_matched_by_name_and_scaled_by_their_stored_step(tmp_path):
    columns = [("north_m", 10, [3, 5]), ("from_a_later_release", 1, [2**31 - 1, 0]), TIME]
    track = read_ghost(write_ghost(tmp_path / "a.ghost", columns))
    assert track.end_t == pytest.approx(1)
    assert track.sample_at(0.5).north_m == pytest.approx(40)
    assert track.sample_at(0) == Snapshot(north_m=30)  # Every other column takes its default.


def test_surfaces_are_matched_by_name_and_an_unknown_one_takes_the_default(tmp_path):
    columns = [("time_s", 1, [0, 1, 2, 3]), ("surface", 1, [0, 0, 1, 2])]
    track = read_ghost(write_ghost(tmp_path / "a.ghost", columns, ["snow", "lava", "sand"]))
    assert [track.sample_at(t).surface for t in (0.5, 1.5, 2.5)] == ["snow", "grass", "sand"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ([("east_m", 1, [0, 0])], "no column 'time_s'"),
        ([TIME, TIME], "'time_s' is listed twice"),
        ([TIME, ("east_m", 0, [0, 0])], "step"),
        ([TIME, ("east_m", 1e9, [0, -(2**31)])], "'east_m' is out of range"),
        ([TIME, ("surface", 1, [0, 1])], "'surface' is out of range"),
        ([TIME, ("surface", 1, [0, -1])], "'surface' is out of range"),
        ([TIME, ("x" * 65, 1, [0, 0])], "length <= 64"),
        ([TIME, *((f"c{index}", 1, [0, 0]) for index in range(256))], "length <= 256"),
        ([TIME, ("x" * 64_000, 1, [0, 0])], "larger than the limit"),
        ([("time_s", 1e-6, [0, 1])], "'time_s' is not strictly increasing"),
    ],
)
def test_an_invalid_column_table_is_refused_with_the_cause(tmp_path, columns, cause):
    with pytest.raises(InputError, match=f"a.ghost: .*{cause}"):
        read_ghost(write_ghost(tmp_path / "a.ghost", columns, ["grass"]))


def test_every_snapshot_field_has_a_column():
    attributes = {"contacts" if column.contact_name else column.attribute for column in COLUMNS}
    assert attributes == {field.name for field in fields(Snapshot)}
    contact_attributes = {column.attribute for column in COLUMNS if column.contact_name}
    assert contact_attributes == {field.name for field in fields(ContactSnapshot)} - {"name"}


def test_a_file_without_engine_state_derives_it_from_rpm(tmp_path):
    columns = [
        ("time_s", 1, [0, 1, 2, 3]),
        ("rpm", 2, [900, 0, 0, 300]),
        ("fuel_fraction", 0.5, [1, 1, 0, 1]),
        ("crashed", 1, [0, 0, 0, 1]),
    ]
    track = read_ghost(write_ghost(tmp_path / "a.ghost", columns))
    states = [track.sample_at(t).engine_state for t in (0.5, 1.5, 2.5)]  # Each is the next row's.
    assert states == ["failed", "starved", "damaged"]
    assert decode_state(track.blocks[0].decompress_states()[0]).engine_state == "running"


def test_contacts_and_engine_state_survive_encoding():
    contacts = (ContactSnapshot("right", 900, 40, 2, 11), ContactSnapshot("tail", steer_deg=-8))
    snapshot = Snapshot(engine_state="starved", rpm=1200, contacts=contacts)
    assert decode_state(encode_state(snapshot)) == snapshot


def read_column_names(data):
    states = split_sections(GHOST_FORMAT.extract_body(data, "test"), 1)[0]
    return {column["name"] for column in json.loads(bytes(split_sections(states, 1)[0]))["columns"]}


@pytest.mark.parametrize("sample", ["v1.ghost", "v2.ghost"])
def test_every_released_column_name_is_still_read_and_written(sample):
    released_names = read_column_names((SAMPLES / sample).read_bytes())
    assert len(released_names) == 55
    assert released_names <= read_column_names(encode_ghost(read_ghost(SAMPLES / sample)))
