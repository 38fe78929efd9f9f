"""The inputs of a check: designs, simulated rows, case transforms, and one formula's arguments."""
