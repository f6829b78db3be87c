"""The resistance of the fitted wheels or skis on a ground run, as a fraction of their load."""

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.surface_manoeuvres import select_wheels_down
from game.physics.gear.float_support import MAX_BRAKE_FRICTION, SMALL_WHEEL_RESISTANCE_RATIO
from game.physics.gear.leg_wheel import BRAKE_FRACTION_OF_GRIP
from game.physics.gear.ski import compute_sinkage_m, compute_ski_friction
from game.world.strip import Strip
from game.world.surface_materials import SurfaceMaterial

BRAKED_LOAD_FRACTION = 0.7  # on the main wheels of amphibious floats


class GearResistance:
    def __init__(self, aircraft: Aircraft, strip: Strip, surface: SurfaceMaterial) -> None:
        """Retractable wheels are as the autopilot selects them for `strip`."""
        self._aircraft, self._surface = aircraft, surface
        is_on_wheels = select_wheels_down(aircraft.gear_kind, strip.surface)
        self._skis = None if is_on_wheels else aircraft.fitted_skis

    def compute_drag_n(self, load_n: float, speed_mps: float) -> float:
        surface = self._surface
        if self._skis:
            shape, ski_load_n = self._skis.main, load_n / 2
            radius_m = self._aircraft.gear.wheel_radius_m
            sinkage_m = compute_sinkage_m(shape, surface.name, ski_load_n, speed_mps, radius_m)
            return load_n * compute_ski_friction(
                shape, surface.name, ski_load_n, speed_mps, sinkage_m
            )
        ratio = SMALL_WHEEL_RESISTANCE_RATIO if self._aircraft.fitted_floats else 1.0
        return ratio * surface.rolling_resistance * load_n

    def compute_braking_n(self, load_n: float, speed_mps: float, brakes_n: float) -> float:
        """Return the drag with the brakes applied. `brakes_n` is what main wheels would give."""
        drag_n, aircraft = self.compute_drag_n(load_n, speed_mps), self._aircraft
        if self._skis:
            return drag_n
        grip_n = self._surface.friction_coefficient * load_n
        if aircraft.fitted_floats:
            brake = brakes_n / (2 * aircraft.gear.brake_n or 1.0)
            return min(drag_n + MAX_BRAKE_FRICTION * BRAKED_LOAD_FRACTION * brake * load_n, grip_n)
        return min(drag_n + brakes_n, BRAKE_FRACTION_OF_GRIP * grip_n)
