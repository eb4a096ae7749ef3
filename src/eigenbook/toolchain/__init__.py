"""The build cache, and the pinned tools and packages that a build downloads into it."""
