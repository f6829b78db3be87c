from random import Random
from typing import get_args

import numpy as np
import pytest
from panda3d.core import NodePath

from game.render.quality import LOW
from game.render.scenery.settlements.builder import Detail, FixtureBuilder
from game.render.scenery.settlements.building_parts import FixtureContext
from game.render.scenery.settlements.view import FIXTURE_BUILDERS, SettlementView
from game.world.settlements.fixtures import FIXTURE_SIZES, FixtureKind
from tests.region_helpers import get_shared_region


@pytest.fixture(scope="module")
def home_view():
    region = get_shared_region()
    view = SettlementView(NodePath("root"), region.settlements[0], region, LOW, 1)
    while not view.is_loaded:
        view.advance_loading()
    return view


@pytest.mark.parametrize("kind", get_args(FixtureKind))
def test_a_mesh_is_finite_and_as_tall_as_its_obstacle(kind):
    for variant in range(3):
        builder = FixtureBuilder()
        build_fixture, builder.max_detail = FIXTURE_BUILDERS[kind]
        build_fixture(FixtureContext(builder, Random(variant), variant, (0.0, 0.0), 1))
        geoms = [builder.build_geom(level) for level in Detail if builder.count_values()[level]]
        data = b"".join(geom.get_vertex_data().get_array_handle(0).get_data() for geom in geoms)
        vertices = np.frombuffer(data, np.float32).reshape(-1, 16)
        assert np.isfinite(vertices).all()
        if height_m := FIXTURE_SIZES[kind].obstacle_height_m:
            assert vertices[:, 2].max() == pytest.approx(height_m, abs=0.9)


def test_fine_meshes_exist_only_near_the_camera(home_view):
    region = get_shared_region()
    house = next(prop for prop in region.settlements[0].props if prop.kind == "house")
    east_m, north_m, alt_m = house.position
    for height_m, expected in ((15, {*Detail}), (900, {Detail.LARGE}), (3000, set())):
        home_view.update_meshes((east_m, north_m, alt_m + height_m))
        assert {level for level in Detail if home_view.node.find(level.name)} == expected


def test_the_mask_clears_plants_from_houses_and_paths_but_not_from_the_strip(home_view):
    node, settlement = NodePath("scenery"), get_shared_region().settlements[0]
    home_view.mask.bind_uniforms(node)
    texture = node.get_shader_input("trodden_ground").get_texture()
    east_m, north_m, u_per_m, v_per_m = home_view.mask.bounds
    texels = np.frombuffer(bytes(texture.get_ram_image()), np.uint8).reshape(texture.y_size, -1)

    def sample_mask(point):
        u, v = (point.real - east_m) * u_per_m, (point.imag - north_m) * v_per_m
        return texels[int(v * texture.y_size), int(u * texture.x_size)]

    fixtures, paths = settlement.get_layout()
    assert {sample_mask(f.position) for f in fixtures if f.kind in ("house", "garden")} == {255}
    assert {sample_mask(point) for path in paths for point in path.points} == {255}
    assert sample_mask(complex(settlement.strip.east_m, settlement.strip.north_m)) == 0
