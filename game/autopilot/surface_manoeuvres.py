"""Select the manoeuvres for what supports the aircraft: wheels, floats or skis."""

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import GlidePath
from game.autopilot.ground_manoeuvres import ControlSequence, GroundController
from game.autopilot.snow_manoeuvres import SnowPilot
from game.autopilot.water_manoeuvres import WaterPilot
from game.common.enums import GearKind
from game.sim.gear_selector import WHEELS_UP_SURFACES
from game.world.surface_materials import SurfaceName


def select_wheels_down(gear_kind: GearKind, surface: SurfaceName) -> bool | None:
    """Return whether retractable wheels belong down on `surface`, or None for fixed gear."""
    wheels_up_surfaces = WHEELS_UP_SURFACES.get(gear_kind)
    return surface not in wheels_up_surfaces if wheels_up_surfaces else None


class SurfaceController(GroundController):
    def __init__(self, envelope: FlightEnvelope, gain_scale: float = 1.0) -> None:
        super().__init__(envelope, gain_scale)
        technique = envelope.float_technique
        self.water_pilot = WaterPilot(self, technique) if technique else None
        self._snow_pilot = SnowPilot(self) if envelope.aircraft.fitted_skis else None
        self.gear_down: bool | None = None  # the selection for retractable wheels

    def select_gear(self, surface: SurfaceName) -> None:
        self.gear_down = select_wheels_down(self.envelope.aircraft.gear_kind, surface)

    def take_off(self, heading_deg: float, origin: tuple[float, float]) -> ControlSequence:
        if self.gear_down is None:
            self.select_gear(self.snapshot.surface)
        pilot = self._get_pilot()
        yield from (pilot.take_off if pilot else super().take_off)(heading_deg, origin)

    def finish_landing_roll(self, glide_path: GlidePath) -> ControlSequence:
        pilot = self._get_pilot()
        yield from (pilot.finish_landing_roll if pilot else super().finish_landing_roll)(glide_path)

    def taxi_to_point(self, east_m: float, north_m: float, tolerance_m: float) -> ControlSequence:
        pilot = self._get_pilot()
        yield from (pilot.taxi_to_point if pilot else super().taxi_to_point)(
            east_m, north_m, tolerance_m
        )

    def turn_to_heading(self, heading_deg: float, side: float = 1.0) -> ControlSequence:
        pilot = self._get_pilot()
        yield from (pilot.turn_to_heading if pilot else super().turn_to_heading)(heading_deg, side)

    def stop_taxiing(self) -> ControlSequence:
        pilot = self._get_pilot()
        yield from (pilot.stop_taxiing if pilot else super().stop_taxiing)()

    def _get_pilot(self) -> WaterPilot | SnowPilot | None:
        """Return None on wheels."""
        if self._snow_pilot:
            return None if self.snapshot.gear_down else self._snow_pilot
        return self.water_pilot if self.snapshot.surface == "water" else None
