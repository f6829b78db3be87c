"""Cloud, fog, precipitation and temperature, as functions of position and time."""
