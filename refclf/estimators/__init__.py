"""The registered classes. They read input, keep labels, and run the models under the guard."""
