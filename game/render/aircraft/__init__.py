"""The aircraft, its cockpit and its shadow."""
