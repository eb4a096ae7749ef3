"""markdown-it rules. They convert text to tokens, and do not depend on the book model."""
