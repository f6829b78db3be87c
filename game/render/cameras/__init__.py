"""Camera controllers. They only compute poses, and never access the scene graph."""
