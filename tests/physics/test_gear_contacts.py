import pytest
from msgspec.structs import asdict, replace

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.component_config import GearConfig
from game.common.controls import Controls
from game.sim.events import Crash, Touchdown
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.flat_terrain import MOWN_GRASS, FlatTerrain
from game.world.surface_materials import SURFACE_MATERIALS

LANDING = InitialConditions(height_m=0.05, pitch_deg=10, speed_mps=12)


class SplitTerrain(FlatTerrain):
    """Grass, with another surface from `boundary_east_m` eastward."""

    def __init__(self, surface_name, boundary_east_m):
        super().__init__()
        self._east_surface, self._boundary_east_m = SURFACE_MATERIALS[surface_name], boundary_east_m

    def get_surface(self, east_m, north_m):
        return self._east_surface if east_m > self._boundary_east_m else MOWN_GRASS


class TwinTailGear(GearConfig, frozen=True):
    def list_contacts(self):
        *main_wheels, tail = super().list_contacts()
        return main_wheels + [
            replace(tail, name=f"tail_{index}", position_m=(x_m, *tail.position_m[1:]))
            for index, x_m in enumerate((-0.3, 0.3))
        ]


class TricycleGear(GearConfig, frozen=True):
    def list_contacts(self):
        *main_wheels, tail = super().list_contacts()
        nose = replace(tail, name="nose", position_m=(0, 1.5, -1.43), wheelbase_m=-1.9)
        return [nose] + [
            replace(
                wheel,
                position_m=(wheel.position_m[0], -0.4, wheel.position_m[2]),
                hinge_m=(wheel.hinge_m[0], -0.4, wheel.hinge_m[2]),
            )
            for wheel in main_wheels
        ]


def create_simulation(gear_class, start):
    pipit = load_aircraft("pipit")
    aircraft = replace(pipit, gear=gear_class(**asdict(pipit.gear)))
    return Simulation(aircraft, FlatTerrain(), start, "realistic")


def run_ticks(simulation, tick_count, controls):
    return [event for _ in range(tick_count) for event in simulation.step_tick(controls)]


def test_one_wheel_on_sand_turns_the_aircraft_toward_the_sand():
    simulation = Simulation(load_aircraft("pipit"), SplitTerrain("sand", 0.9), LANDING, "realistic")
    run_ticks(simulation, 180, Controls())
    assert simulation.snapshot.surface == "grass"
    assert 0.3 < simulation.snapshot.heading_deg < 45


@pytest.mark.parametrize(("shore_east_m", "expected"), [(0.5, ["water"]), (2.0, [])])
def test_one_wheel_dropped_into_water_is_a_crash(shore_east_m, expected):
    start = replace(LANDING, sink_mps=3.0)
    simulation = Simulation(load_aircraft("pipit"), SplitTerrain("water", shore_east_m), start)
    events = run_ticks(simulation, 120, Controls())
    assert [event.cause for event in events if isinstance(event, Crash)] == expected


def test_a_touchdown_reports_the_surface_under_the_first_wheel():
    start = replace(LANDING, roll_deg=5, pitch_deg=5)
    simulation = Simulation(load_aircraft("pipit"), SplitTerrain("gravel", 0.5), start)
    touchdown = run_ticks(simulation, 60, Controls())[0]
    assert isinstance(touchdown, Touchdown) and touchdown.surface == "gravel"


def test_four_contacts_share_the_weight_and_survive_save_and_restore():
    simulation = create_simulation(TwinTailGear, InitialConditions())
    run_ticks(simulation, 240, Controls(brake=1))
    snapshot = simulation.snapshot
    assert snapshot.wheels_down == 4 and snapshot.is_on_all_wheels
    total_load_n = sum(contact.load_n for contact in snapshot.contacts)
    assert total_load_n == pytest.approx(9.81 * snapshot.mass_kg, rel=0.01)
    saved = simulation.save_state()
    run_ticks(simulation, 120, Controls(throttle=1))
    simulation.restore_state(saved)
    assert simulation.snapshot.contacts == snapshot.contacts


def test_a_nose_wheel_steers_in_the_direction_of_the_rudder():
    simulation = create_simulation(TricycleGear, InitialConditions(height_m=0.01, speed_mps=3))
    run_ticks(simulation, 120, Controls())
    run_ticks(simulation, 120, Controls(yaw=0.5))
    snapshot = simulation.snapshot
    assert snapshot.get_contact("nose").load_n > 0 and snapshot.is_on_all_wheels
    assert 10 < snapshot.heading_deg < 90
