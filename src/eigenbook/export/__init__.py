"""Export a book in the formats of other systems."""
