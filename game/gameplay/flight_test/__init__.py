"""Fly any aircraft through standard procedures, and measure its performance and handling."""
