import json
import math
import shutil
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from panda3d.core import LQuaterniond

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.structural_parts import list_parts
from game.cli.main import main
from game.common.errors import InputError
from game.common.livery import Livery
from game.render.aircraft.model import load_model
from game.sim.compressed_state_buffer import BLOCK_ROWS, CompressedBlock
from game.sim.events import Crash
from game.sim.snapshot import Snapshot
from game.sim.trajectory import MAX_BLOCKS, Trajectory, TrajectoryRecorder
from game.storage.container_format import join_sections, split_sections
from game.storage.replays.files import (
    REPLAY_FORMAT,
    encode_replay,
    list_replays,
    read_replay,
    save_replay,
)
from game.storage.replays.ghosts import encode_ghost, read_ghost
from game.storage.replays.states import pack_states
from tests.recording_helpers import DIVING_START, HARD_LANDING_START, HIGH_START, record_flight
from tests.region_helpers import get_shared_region

SAMPLES = Path(__file__).parents[2] / "samples"


def compute_max_error_m(replay, snapshots):
    """Return the largest position error of the centre, a wing tip and the tail over all ticks."""
    points = (0, 0, 0), (replay.aircraft.span_m / 2, 0, 0), (0, -replay.aircraft.length_m * 0.7, 0)

    def transform_points(snapshot):
        rotation = LQuaterniond(*snapshot.attitude)
        return [
            [a + b for a, b in zip(snapshot.position, rotation.xform(p), strict=True)]
            for p in points
        ]

    pairs = (
        zip(
            transform_points(snapshot),
            transform_points(replay.track.sample_at(snapshot.t)),
            strict=True,
        )
        for snapshot in snapshots
    )
    return max(math.dist(*pair) for point_pairs in pairs for pair in point_pairs)


@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize(
    ("start", "duration_s"), [(HIGH_START, 20), (DIVING_START, 6), (HARD_LANDING_START, 6)]
)
def test_a_replay_shows_what_was_flown_and_an_hour_is_small(model, start, duration_s):
    replay, snapshots = record_flight(start, duration_s, model)
    loaded = read_replay(save_replay(replay))
    error_m = compute_max_error_m(loaded, snapshots)
    mb_per_hour = len(pack_states(replay.track.blocks)) * 3600 / duration_s / 1e6
    print(f"{error_m * 100:.1f} cm, {mb_per_hour:.1f} MB an hour")
    assert error_m < 0.05 and mb_per_hour < 10
    assert loaded.track.events == replay.track.events and list(loaded.markers) == replay.markers
    assert loaded.track.sample_at(duration_s).crashed == snapshots[-1].crashed


def test_a_replay_embeds_its_region_and_a_custom_aircraft(tmp_path, player_home):
    pipit = load_aircraft("pipit")
    model = Path(shutil.copy(pipit.model_path, tmp_path / "mine.glb"))
    custom_aircraft = replace(pipit, name="Mine", span_m=12.0, model_path=model)
    replay, _ = record_flight(HIGH_START, 1, aircraft=custom_aircraft, terrain=get_shared_region())
    path = save_replay(replay).rename(tmp_path / "shared.replay")
    model.unlink()
    shutil.rmtree(player_home)
    loaded = read_replay(path)
    assert np.array_equal(loaded.terrain.heights, replay.terrain.heights)
    assert (loaded.aircraft.name, loaded.aircraft.span_m, loaded.environment.hour) == (
        "Mine",
        12,
        17.5,
    )
    assert load_model(loaded.aircraft.model_path)[0].find("**/propeller")
    assert not player_home.exists()


def test_a_models_external_files_are_embedded(tmp_path):
    (tmp_path / "part one.bin").write_bytes(b"abc")
    (model := tmp_path / "mine.gltf").write_text('{"buffers": [{"uri": "part%20one.bin"}]}')
    replay, _ = record_flight(
        HIGH_START, 0.1, aircraft=replace(load_aircraft("pipit"), model_path=model)
    )
    embedded = json.loads(read_replay(save_replay(replay)).aircraft.model_path.read_bytes())
    assert embedded["buffers"] == [{"uri": "data:application/octet-stream;base64,YWJj"}]


def test_saving_twice_keeps_both_and_the_samples_still_open(tmp_path):
    replay = read_replay(SAMPLES / "v1.replay")
    assert isinstance(replay.track.events[-1], Crash) and replay.track.sample_at(0).alt_m > 25
    assert {save_replay(replay), save_replay(replay)} == set(list_replays())
    assert len(list_replays()) == 2
    (tmp_path / "best.ghost").write_bytes(encode_ghost(replay.track))
    for path in (tmp_path / "best.ghost", SAMPLES / "v1.ghost", SAMPLES / "v2.ghost"):
        assert read_ghost(path).sample_at(1.0) == replay.track.sample_at(1.0)
    assert read_replay(SAMPLES / "v2.replay").track.sample_at(1.0) == replay.track.sample_at(1.0)


def test_the_breakup_sample_keeps_its_aircraft_livery_damage_and_detached_parts():
    replay = read_replay(SAMPLES / "v2-jaeger-breakup.replay")
    assert replay.aircraft.model_path.name == "jaeger.glb"
    assert [contact.name for contact in replay.aircraft.gear.list_contacts()][-1] == "nose"
    assert replay.livery == Livery("#102030", "#F0C020", "N42GB")
    assert [(event.part, event.cause, event.is_breakup) for event in replay.track.events] == [
        ("tail", "overspeed", False),
        ("left_wing", "overspeed", False),
        ("left_wing", "load", True),
        ("right_wing", "load", True),
    ]
    damaged, broken = replay.track.sample_at(0.1), replay.track.sample_at(1.0)
    assert damaged.damage == pytest.approx(0.424, abs=0.01)
    assert list_parts(damaged.damaged_parts) == ["left_wing", "tail"]
    assert (damaged.failed_parts, damaged.detached_parts) == (0, ())
    assert list_parts(broken.failed_parts) == ["left_wing", "right_wing"]
    assert {part.name: part.position for part in broken.detached_parts} == {
        "left_wing": pytest.approx((-12.76, 65.54, 322.97), abs=0.02),
        "right_wing": pytest.approx((3.49, 64.27, 325.30), abs=0.02),
    }


def replace_section(index, transform):
    sections = [bytes(s) for s in split_sections(REPLAY_FORMAT.read_body(SAMPLES / "v1.replay"), 5)]
    sections[index] = transform(sections[index])
    return REPLAY_FORMAT.add_header(join_sections(sections))


def replace_in_metadata(old, new):
    return replace_section(
        1, lambda original: zlib.compress(zlib.decompress(original).replace(old, new))
    )


def replace_column(column, value):
    states = read_replay(SAMPLES / "v1.replay").track.blocks[0].decompress_states()
    states[:, column] = value
    return replace_section(2, lambda _: pack_states([CompressedBlock.from_states(states)]))


def replace_blocks(count):
    states = read_replay(SAMPLES / "v1.replay").track.blocks[0].decompress_states()[:1]
    ticks = np.eye(1, states.size, dtype=np.int32)
    blocks = [CompressedBlock.from_states(states + ticks * index) for index in range(count)]
    return replace_section(2, lambda _: pack_states(blocks))


def replace_model(model):
    replay = read_replay(SAMPLES / "v1.replay")
    sections = [
        bytes(s) for s in split_sections(memoryview(encode_replay(replay).partition(b"\n")[2]), 5)
    ]
    sections[1] = zlib.compress(zlib.decompress(sections[1]).replace(b'"pipit.glb"', b"null"))
    sections[3] = zlib.compress(model)
    return REPLAY_FORMAT.add_header(join_sections(sections))


@pytest.mark.parametrize(
    ("make_data", "cause"),
    [
        (lambda: b"", "not a Gravelbar replay"),
        (lambda: (SAMPLES / "v1.ghost").read_bytes(), "not a Gravelbar replay"),
        (lambda: b"gravelbar replay 99\n", "a newer Gravelbar"),
        (
            lambda: (SAMPLES / "v1.replay").read_bytes()[:-40],
            r"section \d is truncated: expected \d+ bytes",
        ),
        (
            lambda: replace_section(
                2, lambda original: original + join_sections([zlib.compress(bytes(10**7))])
            ),
            "limit",
        ),
        (lambda: replace_blocks(MAX_BLOCKS + 1), "the limit"),
        (lambda: replace_blocks(0), "no states"),
        (
            lambda: replace_section(
                2,
                lambda original: (
                    original + join_sections(split_sections(memoryview(original), 2)[1:])
                ),
            ),
            "'time_s' is not strictly increasing",
        ),
        (lambda: replace_section(1, lambda _: zlib.compress(b'{"a":' + b"[" * 10**6)), "damaged"),
        (lambda: replace_section(4, lambda _: b"rubbish"), "not a Gravelbar region"),
        (lambda: replace_in_metadata(b"17.5", b"NaN"), "malformed"),
        (lambda: replace_in_metadata(b"17.5", b"1e999"), "out of range"),
        (lambda: replace_in_metadata(b"50.0,20.0]", b"1e300,20.0]"), "place .* out of range"),
        (lambda: replace_in_metadata(b"pipit.glb", b"../pipit.glb"), "not part of this game"),
        (lambda: replace_model(b'{"images": [{"uri": "a.png"}]}'), "refers to other files"),
        (lambda: replace_column(0, 5), "'time_s' is not strictly increasing"),
        (lambda: replace_column(1, 2**31 - 1), "out of range"),
        (lambda: replace_column(slice(1, None), 0), "not a unit quaternion"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, make_data, cause):
    (path := tmp_path / "bad.replay").write_bytes(make_data())
    with pytest.raises(InputError, match=f"bad.replay: .*{cause}"):
        read_replay(path)


def test_no_changed_byte_goes_unnoticed(tmp_path):
    original, path = (SAMPLES / "v1.replay").read_bytes(), tmp_path / "bad.replay"
    for index in [*range(40), *range(40, len(original), 37)]:
        path.write_bytes(original[:index] + bytes([original[index] ^ 4]) + original[index + 1 :])
        with pytest.raises(InputError):
            read_replay(path)


def test_the_command_refuses_an_oversized_or_missing_file(tmp_path, capsys):
    with (tmp_path / "big.replay").open("wb") as file:
        file.truncate(2_000_000_000)
    assert main(["replay", str(tmp_path / "big.replay")]) == 2
    assert "larger than the limit of 100 MB" in capsys.readouterr().err
    assert main(["replay", str(tmp_path / "none.replay")]) == 2


def make_zigzag_track(tick_count):
    """The zigzag makes the recorder keep every state. The velocity is nonzero from tick 700."""
    states = [
        Snapshot(tick / 120, east_m=tick, north_m=tick % 2, v_east_mps=2.0 * (tick >= 700))
        for tick in range(tick_count + 1)
    ]
    recorder = TrajectoryRecorder(states[0], 5)
    for snapshot in states[1:]:
        recorder.record_tick(snapshot, ())
    return recorder.build_trajectory()


def test_a_recorder_discards_its_oldest_states(monkeypatch):
    monkeypatch.setattr("game.sim.trajectory.MAX_BLOCKS", 2)
    track = make_zigzag_track(1200)
    assert len(track.blocks) == 2 and track.start_t == pytest.approx(3 * BLOCK_ROWS / 120)
    assert track.sample_at(10).east_m == pytest.approx(1200)


def test_a_track_reads_the_same_across_the_joins_of_its_blocks_in_any_order(tmp_path):
    (tmp_path / "a.ghost").write_bytes(encode_ghost(make_zigzag_track(1200)))
    track = read_ghost(tmp_path / "a.ghost")
    assert len(track.blocks) == 5 and track.first_motion_t == pytest.approx(700 / 120)
    for tick in np.random.default_rng(1).permutation(2401) / 2:
        snapshot = track.sample_at(tick / 120)
        assert (snapshot.east_m, snapshot.north_m) == pytest.approx(
            (tick, 1 - abs(tick % 2 - 1)), abs=1e-6
        )


@pytest.mark.sweep
def test_the_longest_flight_is_watched_saved_and_opened_without_being_unpacked_whole():
    replay, _ = record_flight(HIGH_START, 30)
    states = replay.track.blocks[0].decompress_states()
    tick_offset = np.eye(1, states.shape[1], dtype=np.int32) * (states[-1, 0] + 1)
    blocks = [
        CompressedBlock.from_states(states + tick_offset * index) for index in range(MAX_BLOCKS)
    ]
    tracemalloc.start()
    path = save_replay(replay._replace(track=Trajectory(blocks)))
    track = read_replay(path).track
    assert (
        track.sample_at(track.end_t).position
        == replay.track.sample_at(states[-1, 0] / 120).position
    )
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < MAX_BLOCKS * states.nbytes / 2
