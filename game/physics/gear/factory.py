"""Create the gear contact that a description specifies."""

from game.aircraft.float_config import FloatContactConfig
from game.aircraft.gear_config import (
    ContactConfig,
    LegWheelConfig,
    NoseWheelConfig,
    SteeredWheelConfig,
)
from game.physics.gear.contact import AnyContact
from game.physics.gear.float_contact import Float
from game.physics.gear.leg_wheel import LegWheel
from game.physics.gear.nose_wheel import NoseWheel
from game.physics.gear.tail_wheel import TailWheel


def create_contact(config: ContactConfig) -> AnyContact:
    match config:
        case FloatContactConfig():
            return Float(config)
        case LegWheelConfig():
            return LegWheel(config)
        case NoseWheelConfig():
            return NoseWheel(config)
        case SteeredWheelConfig():
            return TailWheel(config)
    raise TypeError(f"contact {config.name!r}: no class simulates {type(config).__name__}")
