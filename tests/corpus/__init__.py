"""Correct and faulty classifiers in the shapes of homework, and the checker's rates on them."""
