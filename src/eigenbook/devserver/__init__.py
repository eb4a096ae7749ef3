"""The development server, which rebuilds a book when one of its files changes."""
