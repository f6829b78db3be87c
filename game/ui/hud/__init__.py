"""The in-flight head-up display."""
