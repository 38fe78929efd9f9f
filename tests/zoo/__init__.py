"""Classifiers that share no code with refclf, each with the verdict that it deserves."""
