"""Interface messages and translated chapters."""
