"""Ghost files: the trajectory of a record run, without its region or aircraft."""

from pathlib import Path

from game.sim.trajectory import Trajectory
from game.storage.container_format import join_sections, split_sections
from game.storage.file_format import FileFormat
from game.storage.replays.migrations import migrate_ghost_v1
from game.storage.replays.states import pack_states, unpack_states

GHOST_FORMAT = FileFormat("ghost", 2, 20_000_000, (migrate_ghost_v1,))


def encode_ghost(track: Trajectory) -> bytes:
    return GHOST_FORMAT.add_header(join_sections([pack_states(track.blocks)]))


def read_ghost(path: Path) -> Trajectory:
    body = GHOST_FORMAT.read_body(path)
    with GHOST_FORMAT.convert_decode_errors(path):
        return Trajectory(unpack_states(split_sections(body, 1)[0]))
