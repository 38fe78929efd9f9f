"""Makes the models right to 12 digits, or to any number, or refuses. It is in neither lecture."""
