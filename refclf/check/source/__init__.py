"""Reads a script or notebook, with the sibling modules that it imports, as one `Program`."""
