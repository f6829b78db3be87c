"""Write a flight's telemetry as CSV."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, Self

from game.common.outputs import OutputFile, OutputKind, check_output
from game.common.units import TICKS_PER_S
from game.sim.snapshot import Snapshot

# The keys are the documented CSV header, so they stay the same when an attribute is renamed.
_GETTERS_BY_COLUMN: dict[str, Callable[[Snapshot], float]] = {
    "t": lambda snapshot: snapshot.t,
    "east_m": lambda snapshot: snapshot.east_m,
    "north_m": lambda snapshot: snapshot.north_m,
    "alt_m": lambda snapshot: snapshot.alt_m,
    "agl_m": lambda snapshot: snapshot.agl_m,
    "v_east_mps": lambda snapshot: snapshot.v_east_mps,
    "v_north_mps": lambda snapshot: snapshot.v_north_mps,
    "v_up_mps": lambda snapshot: snapshot.v_up_mps,
    "heading_deg": lambda snapshot: snapshot.heading_deg,
    "pitch_deg": lambda snapshot: snapshot.pitch_deg,
    "roll_deg": lambda snapshot: snapshot.roll_deg,
    "airspeed_mps": lambda snapshot: snapshot.airspeed_mps,
    "aoa_deg": lambda snapshot: snapshot.aoa_deg,
    "mass_kg": lambda snapshot: snapshot.mass_kg,
    "throttle": lambda snapshot: snapshot.throttle,
    "gear_left_deg": lambda snapshot: snapshot.get_contact("left").compression_deg,
    "gear_right_deg": lambda snapshot: snapshot.get_contact("right").compression_deg,
    "wheels_down": lambda snapshot: snapshot.wheels_down,
    "crashed": lambda snapshot: snapshot.crashed,
    "pitch_rate_dps": lambda snapshot: snapshot.pitch_rate_dps,
    "roll_rate_dps": lambda snapshot: snapshot.roll_rate_dps,
    "yaw_rate_dps": lambda snapshot: snapshot.yaw_rate_dps,
    "slip_deg": lambda snapshot: snapshot.slip_deg,
    "load_g": lambda snapshot: snapshot.load_g,
    "stall": lambda snapshot: snapshot.stall,
    "rpm": lambda snapshot: snapshot.rpm,
    "flaps": lambda snapshot: snapshot.flaps,
    "brake": lambda snapshot: snapshot.brake,
    "air_brake": lambda snapshot: snapshot.air_brake,
    "parking_brake": lambda snapshot: snapshot.parking_brake,
    "aileron_deg": lambda snapshot: snapshot.aileron_deg,
    "elevator_deg": lambda snapshot: snapshot.elevator_deg,
    "rudder_deg": lambda snapshot: snapshot.rudder_deg,
    "indicated_airspeed_mps": lambda snapshot: snapshot.indicated_airspeed_mps,
    "damage": lambda snapshot: snapshot.damage,
    "cg_forward_m": lambda snapshot: snapshot.cg_forward_m,
    "fuel_kg": lambda snapshot: snapshot.fuel_kg,
    "in_cloud": lambda snapshot: snapshot.in_cloud,
    "visibility_m": lambda snapshot: snapshot.visibility_m,
    "precipitation": lambda snapshot: snapshot.precipitation,
    "temperature_c": lambda snapshot: snapshot.temperature_c,
    "ice": lambda snapshot: snapshot.ice,
    "on_water": lambda snapshot: snapshot.on_water,
}
COLUMNS = tuple(_GETTERS_BY_COLUMN)
_FIRST_RELEASE_COLUMN_COUNT = 33  # New columns are only ever appended.


def _format_row(values: Iterable[object]) -> bytes:
    return f"{','.join(map(str, values))}\n".encode()


def _has_telemetry_header(file: BinaryIO) -> bool:
    """A header to which the player has added a column does not match."""
    header = file.readline(len(_format_row(COLUMNS)))
    column_counts = range(_FIRST_RELEASE_COLUMN_COUNT, len(COLUMNS) + 1)
    return any(header == _format_row(COLUMNS[:count]) for count in column_counts)


TELEMETRY_OUTPUT = OutputKind("telemetry", _has_telemetry_header)


class TelemetryWriter:
    """Writes the Snapshots whose tick satisfies is_sample_tick. A restart begins at t = 0.

    `path` is checked at construction, but not opened until the first row.
    """

    def __init__(self, path: Path, samples_per_s: float = 10.0) -> None:
        check_output(path, TELEMETRY_OUTPUT)
        self._path, self._samples_per_s = path, samples_per_s
        self._output: OutputFile | None = None
        self._flushed_second = -1

    def is_sample_tick(self, tick: int) -> bool:
        """True on the first tick of each sample's interval."""
        rate = self._samples_per_s
        return tick * rate // TICKS_PER_S != (tick - 1) * rate // TICKS_PER_S

    def record_snapshot(self, snapshot: Snapshot) -> None:
        if not self.is_sample_tick(round(snapshot.t * TICKS_PER_S)):
            return
        if self._output is None:
            self._output = OutputFile(self._path, TELEMETRY_OUTPUT)
            self._output.write(_format_row(COLUMNS))
        # Adding 0 turns True into 1, and -0.0 into 0.0.
        self._output.write(
            _format_row(
                round(get_value(snapshot), 6) + 0 for get_value in _GETTERS_BY_COLUMN.values()
            )
        )
        if int(snapshot.t) != self._flushed_second:
            self._flushed_second = int(snapshot.t)
            self._output.flush()

    def close(self) -> None:
        if self._output:
            self._output.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
