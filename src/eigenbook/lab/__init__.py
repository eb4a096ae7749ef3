"""The lab: PCA of a table that the user supplies, from its bytes to the page's HTML."""
