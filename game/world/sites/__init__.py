"""Water and snow sites, which are derived from a stored region."""
