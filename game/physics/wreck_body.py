"""One rigid body of a wreck: a detached part, or the cabin with the parts still attached to it."""

import math
from collections.abc import Sequence

from msgspec.structs import replace
from panda3d.bullet import BulletBoxShape, BulletConvexHullShape, BulletShape
from panda3d.core import LPoint3f, LQuaternionf, LVector3f

from game.aircraft.breakup_layout import PartLayout
from game.aircraft.gear_config import SKI_FORWARD_FRACTION, LegWheelConfig
from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.common.units import GRAVITY_MPS2, TICK_S
from game.physics.physics_world import WRECK_FRICTION, PhysicsSpace
from game.physics.pose import Pose, compute_point_velocity
from game.physics.static_colliders import HalfSpace
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.ground import Ground
from game.world.seasonal_cover import sample_layer
from game.world.terrain import Obstacle
from game.world.water import BED_GRADIENT

WRECK_LAYER = 1 << 30  # shared by a wreck's bodies and the obstacles, but not by an Airframe
WHEEL_FACET_COUNT, WHEEL_MARGIN_M = 8, 0.02
MIN_GYRATION_M2 = 0.05
MAX_TIP_SPEED_MPS = 14.0  # A real structure crumples where a rigid one would spin faster.
MIN_TWO_PLANE_LENGTH_M = 2.5
COLLIDER_STEP_M = 0.6
# The centre of pressure leads the centre of mass by this much of the chord, so a panel flutters.
PRESSURE_LEAD_FRACTION = 0.12
MAX_DRAG_PER_TICK = 0.3  # of the velocity; it keeps the explicit integration stable
# Bullet's linear and angular damping: the fraction of the velocity lost in one second.
AIR_DAMPING, FOLIAGE_DAMPING, WATER_DAMPING = (0.0, 0.25), (0.75, 0.6), (0.9, 0.95)
GROUND_DAMPING, SETTLING_DAMPING = (0.35, 0.7), (0.9, 0.95)
SETTLING_SPEED_MPS = 0.6
# Torn edges dig into a slope, or a part would slide and roll to the foot of the mountain. Over this
# time in contact, friction rises, and a resistance grows to this multiple of the downhill pull.
DIG_IN_RANGE_S, DIG_IN_FRICTION, DIG_IN_RESISTANCE = (0.3, 2.5), 3.0, 1.5
MIN_BOUNCING_SPEED_MPS = 4.0
REST_INTERVAL_TICKS, REST_TOLERANCE_M = 60, 0.03
CREEP_AFTER_S, CREEP_TOLERANCE_M = 4.0, 0.1  # of contact; a slow creep then counts as rest
DRAFT_FRACTION = 0.55  # of the smallest dimension that bounds the body


def offset_pose(pose: Pose, point_m: Vector) -> Pose:
    """Return the pose of `point_m`, which is in the body axes of `pose`."""
    velocity = compute_point_velocity(pose.velocity, pose.angular_velocity, pose.to_world(point_m))
    return replace(pose, position=pose.transform_point(point_m), velocity=velocity)


def to_vector(vector: LVector3f) -> Vector:
    return vector[0], vector[1], vector[2]


def _list_shapes(part: PartLayout) -> list[tuple[BulletShape, Vector]]:
    if not (wheel := part.wheel):
        return [(BulletBoxShape(LVector3f(*box.size_m) / 2), box.centre_m) for box in part.boxes]
    x, y, z = wheel.position_m
    leg_end = wheel.hinge_m if isinstance(wheel, LegWheelConfig) else (x, y, z + 2 * wheel.radius_m)
    # One faceted hull around the wheel and its leg rests steadily, where a cylinder would roll.
    shape, half_width_m = BulletConvexHullShape(), part.boxes[0].size_m[0] / 2
    shape.set_margin(WHEEL_MARGIN_M)
    radius_m = wheel.radius_m - WHEEL_MARGIN_M
    for side in (-1, 1):
        shape.add_point(LPoint3f(*leg_end) - LVector3f(x, y + side * radius_m, z))
        for index in range(WHEEL_FACET_COUNT):
            angle = math.tau * (index + 0.5) / WHEEL_FACET_COUNT
            shape.add_point(
                LPoint3f(
                    side * half_width_m, radius_m * math.cos(angle), radius_m * math.sin(angle)
                )
            )
        if ski := wheel.ski:
            for fraction in (SKI_FORWARD_FRACTION, SKI_FORWARD_FRACTION - 1):
                shape.add_point(
                    LPoint3f(side * ski.width_m / 2, fraction * ski.length_m, -radius_m)
                )
    return [(shape, wheel.position_m)]


class WreckBody:
    """`pose` is that of the centre of mass, which is at `centre_m` in the aircraft's body axes."""

    def __init__(
        self,
        space: PhysicsSpace,
        ground: Ground,
        parts: Sequence[PartLayout],
        aircraft_pose: Pose,
        ground_layer: int,
    ) -> None:
        self._space, self._ground = space, ground
        self.mass_kg = mass_kg = sum(part.mass_kg for part in parts)
        centre = sum((LVector3f(*p.centre_m) * (p.mass_kg / mass_kg) for p in parts), LVector3f())
        self.centre_m = to_vector(centre)
        inertia, self._areas_m2 = LVector3f(MIN_GYRATION_M2 * mass_kg), LVector3f()
        self.radius_m, support_points = 0.0, list[LVector3f]()
        for part in parts:
            arm, size = LVector3f(*part.centre_m) - centre, part.boxes[0].size_m
            x, y, z = (arm[axis] ** 2 + size[axis] ** 2 / 12 for axis in range(3))
            inertia += LVector3f(y + z, x + z, x + y) * part.mass_kg
            self._areas_m2 += LVector3f(size[1] * size[2], size[0] * size[2], size[0] * size[1])
            self.radius_m = max(self.radius_m, arm.length() + math.hypot(*size) / 2)
            # One half-space under a long box would leave its ends above or below curved terrain.
            if max(size) > MIN_TWO_PLANE_LENGTH_M:
                half_length = LVector3f()
                half_length[size.index(max(size))] = 0.4 * max(size)
                support_points += [arm - half_length, arm + half_length]
            elif part is parts[0] or not part.wheel:
                support_points.append(arm)
        size = parts[0].boxes[0].size_m
        self._chord_m, self._draft_m = sorted(size)[1], DRAFT_FRACTION * min(size)
        if len(parts) > 1:
            self._draft_m = DRAFT_FRACTION * size[2]
        self._contact_height_m = max(size[2], self._chord_m, self.radius_m / 2)

        shapes = [
            (shape, to_vector(LVector3f(*position) - centre))
            for part in parts
            for shape, position in _list_shapes(part)
        ]
        self._body = space.add_dynamic_body(
            shapes, mass_kg, to_vector(inertia), ground_layer | WRECK_LAYER
        )
        self.node = self._body.node()
        self.pose = pose = offset_pose(aircraft_pose, self.centre_m)
        self._body.set_pos_quat(space.to_local(pose.position), LQuaternionf(*pose.attitude))
        self.set_velocities(LVector3f(*pose.velocity), LVector3f(*pose.angular_velocity))
        self._planes = [
            (to_vector(point), HalfSpace(space, ground.terrain, ground_layer))
            for point in support_points
        ]
        self.obstacles: Sequence[Obstacle] = ()  # those within reach
        self.is_frozen = False
        self._contact_s = self._slope_sine = self._previous_up_mps = self._travel_m = 0.0
        self._age_ticks, self._rest_pose, self._damping = 0, pose, (0.0, 0.0)

    def get_aircraft_pose(self) -> Pose:
        """Return the pose of the aircraft file's origin, as this body carries it."""
        x, y, z = self.centre_m
        return offset_pose(self.pose, (-x, -y, -z))

    def set_velocities(self, velocity: LVector3f, angular_velocity: LVector3f) -> None:
        if (tip_speed_mps := angular_velocity.length() * self.radius_m) > MAX_TIP_SPEED_MPS:
            angular_velocity = angular_velocity * (MAX_TIP_SPEED_MPS / tip_speed_mps)
        self.node.set_linear_velocity(velocity)
        self.node.set_angular_velocity(angular_velocity)
        self.read_pose()

    def read_pose(self) -> None:
        self.pose = self._space.get_pose(self._body)

    def prepare_tick(self, wind_mps: Vector) -> None:
        """Apply drag and move the ground colliders, or freeze the body if it is at rest."""
        self._age_ticks += 1
        if self._age_ticks % REST_INTERVAL_TICKS == 0 and self._check_rest():
            self._freeze_body()
            return
        pose, ground = self.pose, self._ground
        if math.hypot(*pose.angular_velocity) * self.radius_m > MAX_TIP_SPEED_MPS:
            self.set_velocities(LVector3f(*pose.velocity), LVector3f(*pose.angular_velocity))
        speed_mps = math.hypot(*pose.velocity)
        # Colliders and damping are kept until the body has moved about COLLIDER_STEP_M.
        self._travel_m += speed_mps * TICK_S
        if self._travel_m > COLLIDER_STEP_M or self._age_ticks % 4 == 1:
            self._travel_m = 0.0
            east_m, north_m, alt_m = pose.position
            is_over_water = ground.get_surface(east_m, north_m).name == "water"
            draft_m = 0.0
            if is_over_water:  # In the shallows the wreck rests on the bed.
                offshore_m = max(-sample_layer(ground.terrain.shore, east_m, north_m), 0.0)
                draft_m = min(self._draft_m, BED_GRADIENT * offshore_m)
            for point_m, plane in self._planes:
                plane.move_under(pose.transform_point(point_m), draft_m)
            elevation_m, *gradient = ground.terrain.get_tangent_plane(east_m, north_m)
            normal_z = 1 / math.hypot(*gradient, 1.0)
            self._update_damping((alt_m - elevation_m) * normal_z, is_over_water)
            self._slope_sine = math.hypot(*gradient) * normal_z
        is_supported = pose.velocity[2] - self._previous_up_mps > -GRAVITY_MPS2 * TICK_S / 2
        if (is_supported or speed_mps > MIN_BOUNCING_SPEED_MPS) and self._damping not in (
            AIR_DAMPING,
            FOLIAGE_DAMPING,
        ):
            self._dig_in(speed_mps)
        self._previous_up_mps = self.node.get_linear_velocity()[2]
        if speed_mps > 2:
            self._apply_drag(wind_mps)

    def remove_body(self) -> None:
        self._remove_planes()
        self._space.remove_body(self._body)

    def _dig_in(self, speed_mps: float) -> None:
        self._contact_s += TICK_S
        fraction, node = map_to_unit(self._contact_s, *DIG_IN_RANGE_S), self.node
        node.set_friction(WRECK_FRICTION + (DIG_IN_FRICTION - WRECK_FRICTION) * fraction)
        loss_mps = DIG_IN_RESISTANCE * fraction * GRAVITY_MPS2 * self._slope_sine * TICK_S
        if loss_mps and speed_mps:
            scale = max(1 - loss_mps / speed_mps, 0.0)
            node.set_linear_velocity(node.get_linear_velocity() * scale)
            node.set_angular_velocity(node.get_angular_velocity() * scale)

    def _update_damping(self, height_m: float, is_over_water: bool) -> None:
        east_m, north_m, alt_m = self.pose.position
        damping = AIR_DAMPING
        if height_m < self._contact_height_m:
            is_settling = math.hypot(*self.pose.velocity) < SETTLING_SPEED_MPS
            damping = SETTLING_DAMPING if is_settling else GROUND_DAMPING
            damping = WATER_DAMPING if is_over_water else damping
        elif any(
            alt_m < tree.base_m + tree.height_m
            and math.hypot(tree.east_m - east_m, tree.north_m - north_m) < tree.radius_m
            for tree in self.obstacles
        ):
            damping = FOLIAGE_DAMPING
        if damping != self._damping:
            self._damping = damping
            self.node.set_linear_damping(damping[0])
            self.node.set_angular_damping(damping[1])

    def _apply_drag(self, wind_mps: Vector) -> None:
        """Each face has a flat plate's normal force, which acts ahead of the centre of mass."""
        pose = self.pose
        s, u, w = pose.compute_air_velocity(wind_mps)
        airspeed_mps = math.hypot(s, u, w) or 1.0
        flux = compute_air_density_kg_m3(pose.position[2]) * airspeed_mps / 2
        limit = MAX_DRAG_PER_TICK * self.mass_kg / TICK_S
        side, front, top = self._areas_m2
        x, y, z = (
            -min(flux * side, limit) * s,
            -min(flux * front, limit) * u,
            -min(flux * top, limit) * w,
        )
        lead_s = PRESSURE_LEAD_FRACTION * self._chord_m / airspeed_mps
        self.node.apply_force(
            pose.to_world((x, y, z)), pose.to_world((s * lead_s, u * lead_s, w * lead_s))
        )

    def _check_rest(self) -> bool:
        """Whether every point has stayed within the tolerance since the previous check."""
        previous, pose = self._rest_pose, self.pose
        self._rest_pose = pose
        rotation_m = 2 * self.radius_m * math.dist(previous.attitude, pose.attitude)
        tolerance_m = CREEP_TOLERANCE_M if self._contact_s > CREEP_AFTER_S else REST_TOLERANCE_M
        return math.dist(previous.position, pose.position) + rotation_m < tolerance_m

    def _freeze_body(self) -> None:
        """Make the body static. Bullet reads that flag only when a body is attached."""
        self.is_frozen, self.obstacles = True, ()
        self.set_velocities(LVector3f(), LVector3f())
        self._remove_planes()
        bullet = self._space.world.bullet
        bullet.remove(self.node)
        self.node.set_mass(0.0)
        bullet.attach(self.node)

    def _remove_planes(self) -> None:
        for _, plane in self._planes:
            plane.remove_body()
        self._planes = []
