"""Create a new book from the starter or from the PCA book."""
