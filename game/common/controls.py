"""The control inputs of an aircraft, produced by the player or the autopilot."""

import msgspec


class Controls(msgspec.Struct):
    throttle: float = 0.0  # 0..1, like brake, air_brake, flaps and reverse
    pitch: float = 0.0  # -1..1, positive nose up
    roll: float = 0.0  # -1..1, positive to the right, like yaw
    yaw: float = 0.0
    brake: float = 0.0
    air_brake: float = 0.0
    flaps: float = 0.0  # the commanded position; the flaps follow at a limited rate
    reverse: float = 0.0
    trim: float = 0.0  # -1..1, positive nose up; Realistic only
    park: bool = False  # the parking-brake button: each press sets or releases the brake
    # -1..1: at -1 `brake` acts on the left wheel only, at 0 on both, and at 1 on the right only.
    brake_balance: float = 0.0
    starter: bool = False  # begins a start attempt, if the engine has stopped
    landing_light: bool = False  # each press switches the light on or off
    gear_toggle: bool = False  # each press raises or lowers retractable wheels
    gear_down: bool | None = None  # selects their position directly; None keeps it
    paddle: float = 0.0  # -1..1, positive forward; on floats, it paddles or pushes off

    @property
    def differential_brake(self) -> float:
        """The right brake input minus the left one, in -1..1."""
        return self.brake * self.brake_balance


def combine_brakes(left: float, right: float) -> tuple[float, float]:
    """Return (brake, brake_balance) for the `left` and `right` brake inputs, each in 0..1."""
    if left == right:
        return left, 0.0
    brake = max(left, right)
    return brake, (right - left) / brake


def split_brakes(brake: float, brake_balance: float) -> tuple[float, float]:
    """Return the (left, right) brake inputs. This is the inverse of `combine_brakes`."""
    if brake_balance > 0:
        return brake * (1 - brake_balance), brake
    return brake, brake * (1 + brake_balance)
