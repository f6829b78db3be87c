"""Build the aircraft in models/. All coordinates are in body axes and metres."""
