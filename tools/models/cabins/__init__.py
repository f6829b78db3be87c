"""Each aircraft's cabin: its dimensions, colours, fittings and cargo."""
