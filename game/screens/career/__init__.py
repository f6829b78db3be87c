"""The screens of the career."""
