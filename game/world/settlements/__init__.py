"""Villages and camps, derived from a region's props and never stored."""
