"""Parse Markdown and render it as HTML."""
