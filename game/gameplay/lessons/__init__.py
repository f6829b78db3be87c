"""The flight school: lessons loaded from config/lessons, and their pass criteria."""
