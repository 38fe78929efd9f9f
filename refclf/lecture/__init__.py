"""The lecture companion: the index of formulas, the errata, worked fits, lessons and plots."""
