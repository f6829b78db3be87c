"""The colours that all the aircraft share."""

from game.render.modelling.mesh import parse_colour

RUBBER = parse_colour("26272b", 0.08)
BLACK = parse_colour("17181b", 0.3)
STEEL = parse_colour("8d939a", 0.8)
POLISHED_METAL = parse_colour("d9dee3")
SOOTY_METAL = parse_colour("5a4638", 0.4)
BARE_METALS = (STEEL, POLISHED_METAL, SOOTY_METAL)  # these select the material "metal"
SIGNAL_RED = parse_colour("d02a1e")
GLASS = parse_colour("35586b", 0.3)
PORT_LIGHT = parse_colour("ff2a1c")
STARBOARD_LIGHT = parse_colour("1ce070")

SIDES = {"right": 1, "left": -1}
