"""The headline and advice for each crash cause. Action names are in braces."""

from game.sim.events import CrashCause

CRASH_HEADLINES: dict[CrashCause, str] = {
    "water": "Ditched in the water",
    "hard_landing": "Came down too hard",
    "wing_strike": "Caught a wing on the ground",
    "nose_over": "Went over on the nose",
    "nose_gear": "The nose leg collapsed, and the propeller struck",
    "tail_strike": "Struck the tail on the ground",
    "ground": "Flew into the ground",
    "tree": "Hit a tree",
    "boulder": "Hit a boulder",
    "building": "Hit a building",
    "parked_aircraft": "Hit a parked aircraft",
    "radio_mast": "Hit a radio mast",
    "fuel_tank": "Hit a fuel tank",
    "float_dig_in": "Dug the floats in, and went over on the nose",
    "capsize": "Caught a float, and capsized",
    "wheels_down_on_water": "Met the water with the wheels down",
    "ran_aground": "Ran aground",
    "dock": "Hit the dock",
    "tyre_dig_in": "The tyres sank into the water, and tripped the aircraft",
}

CRASH_ADVICE: dict[CrashCause, str] = {
    "water": "Water is no runway. Keep some power on with {throttle_up} until the shore is made.",
    "hard_landing": "Check the sink before the wheels meet: a little {pitch_up}, a little power.",
    "wing_strike": "Level the wings near the ground, and steer with {yaw_left} {yaw_right}.",
    "nose_over": "Brake more gently, and hold the tail down with {pitch_up}.",
    "nose_gear": "Land on the main wheels. On rough ground, hold {pitch_up} and brake gently.",
    "tail_strike": "Raise the nose less: ease off {pitch_up} once the nose wheel lifts.",
    "ground": "Start to climb sooner, with {throttle_up} first and then {pitch_up}.",
    "tree": "Climb sooner over forest. On an approach, {guide} shows a slope that clears it.",
    "boulder": "Only the strips are cleared of rocks. Find one with {chart}.",
    "building": "Keep to the middle of the strip with {yaw_left} and {yaw_right}.",
    "parked_aircraft": "Taxi slowly near parked aircraft, and stop with {brake}.",
    "radio_mast": "A mast stands higher than the roofs. Climb before you turn over a village.",
    "fuel_tank": "Fuel tanks stand beside the strip. Steer clear with {yaw_left} {yaw_right}.",
    "float_dig_in": "Keep the bows up with {pitch_up} for as long as the floats are fast.",
    "capsize": "Touch down straight, into the wind. Slow down before you turn on the water.",
    "wheels_down_on_water": "Wheels go up for water and down for land. Check on every approach.",
    "ran_aground": "Come off the step in deep water, and meet the shore at idle.",
    "dock": "Come alongside at idle and at a shallow angle, no faster than a walk.",
    "tyre_dig_in": "Only fat, fast tyres skim. Hold flying speed with {throttle_up} to the shore.",
}

# Replaces CRASH_ADVICE after a stall, where more back stick would not have helped.
STALLED_ADVICE = "The wing stalled. When the horn sounds, lower the nose with {pitch_down}."
