"""The window, the main loop, and the services that screens share."""
