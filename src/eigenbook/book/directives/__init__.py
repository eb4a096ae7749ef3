"""Directives and roles, one family in each module. `load_directives` imports all of them."""
