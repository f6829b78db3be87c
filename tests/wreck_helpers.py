"""Measurements of a broken aircraft."""

from game.aircraft.breakup_layout import compute_breakup_layout
from game.physics.collision_hull import find_lowest_corner
from game.physics.pose import Pose, compute_body_axes


def list_detached_names(snapshot):
    return [part.name for part in snapshot.detached_parts]


def measure_clearances_m(simulation, water_depth_m=0.0):
    """Return the height above the terrain of each body's lowest box corner or tyre centre."""
    layout, snapshot = compute_breakup_layout(simulation.aircraft), simulation.snapshot
    detached = list_detached_names(snapshot)
    attached = [part for name, part in layout.parts.items() if name not in detached]
    bodies = [(snapshot, (0, 0, 0), [layout.cabin, *attached])]
    bodies += [
        (pose, layout.parts[pose.name].centre_m, [layout.parts[pose.name]])
        for pose in snapshot.detached_parts
    ]
    clearances_m = []
    for body, centre_m, parts in bodies:
        pose = Pose(body.position, None, None, body.attitude, *compute_body_axes(body.attitude))
        points = [
            box.centre_m if part.wheel else find_lowest_corner(box, pose.to_body((0, 0, -1)))
            for part in parts
            for box in part.boxes
        ]
        positions = [
            pose.transform_point([a - b for a, b in zip(point, centre_m, strict=True)])
            for point in points
        ]
        is_over_water = simulation.terrain.get_surface(*body.position[:2]).name == "water"
        clearances_m.append(
            water_depth_m * is_over_water
            + min(z - simulation.terrain.get_elevation_m(x, y) for x, y, z in positions)
        )
    return clearances_m
