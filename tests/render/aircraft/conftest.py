import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.render.aircraft.view import AircraftView
from game.render.quality import LOW
from game.render.scenery.lighting import Lighting
from game.world.flat_terrain import FlatTerrain
from game.world.sun import DEFAULT_HOUR
from tools.offscreen_renderer import OffscreenRenderer


@pytest.fixture(scope="module")
def renderer():
    renderer = OffscreenRenderer((320, 180))
    renderer.lighting = Lighting(renderer.root, renderer.window, LOW, DEFAULT_HOUR)
    yield renderer
    renderer.close()


@pytest.fixture(scope="module", params=["pipit", "marten", "ibex", "jaeger"])
def aircraft_and_view(request, renderer):
    """A shipped aircraft and its view."""
    aircraft = load_aircraft(request.param)
    view = AircraftView(renderer.root, renderer.window, aircraft, FlatTerrain(), LOW)
    yield aircraft, view
    view.destroy_nodes()
