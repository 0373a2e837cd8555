"""What the corpus as a whole says: n-gram probabilities, entity vectors and set expansion."""
