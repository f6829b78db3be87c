"""The screens that learn the axes of a stick, a throttle or pedals."""
