"""A rigid body's position, attitude and velocities, as tuples of floats."""

import msgspec

from game.common.coordinates import Quaternion, Vector


class Pose(msgspec.Struct, frozen=True, gc=False):
    """Every field is in world axes."""

    position: Vector
    velocity: Vector
    angular_velocity: Vector  # rad/s
    attitude: Quaternion
    right_axis: Vector
    forward_axis: Vector
    up_axis: Vector

    def to_body(self, vector: Vector) -> Vector:
        x, y, z = vector
        right, forward, up = self.right_axis, self.forward_axis, self.up_axis
        return (
            x * right[0] + y * right[1] + z * right[2],
            x * forward[0] + y * forward[1] + z * forward[2],
            x * up[0] + y * up[1] + z * up[2],
        )

    def to_world(self, vector: Vector) -> Vector:
        x, y, z = vector
        right, forward, up = self.right_axis, self.forward_axis, self.up_axis
        return (
            x * right[0] + y * forward[0] + z * up[0],
            x * right[1] + y * forward[1] + z * up[1],
            x * right[2] + y * forward[2] + z * up[2],
        )

    def compute_air_velocity(self, wind_mps: Vector) -> Vector:
        """Return the velocity relative to `wind_mps`, in body axes."""
        x, y, z = self.velocity
        return self.to_body((x - wind_mps[0], y - wind_mps[1], z - wind_mps[2]))

    def transform_point(self, body_point: Vector) -> Vector:
        x, y, z = self.to_world(body_point)
        return self.position[0] + x, self.position[1] + y, self.position[2] + z


def compute_body_axes(attitude: Quaternion) -> tuple[Vector, Vector, Vector]:
    """Return the right, forward and up axes of `attitude`, in world axes."""
    r, i, j, k = attitude
    return (
        (1 - 2 * (j * j + k * k), 2 * (i * j + r * k), 2 * (i * k - r * j)),
        (2 * (i * j - r * k), 1 - 2 * (i * i + k * k), 2 * (j * k + r * i)),
        (2 * (i * k + r * j), 2 * (j * k - r * i), 1 - 2 * (i * i + j * j)),
    )


def compute_point_velocity(velocity: Vector, angular_velocity: Vector, arm: Vector) -> Vector:
    """Return the velocity of the point at offset `arm` from a rotating body's centre."""
    x, y, z = arm
    return (
        velocity[0] + angular_velocity[1] * z - angular_velocity[2] * y,
        velocity[1] + angular_velocity[2] * x - angular_velocity[0] * z,
        velocity[2] + angular_velocity[0] * y - angular_velocity[1] * x,
    )
