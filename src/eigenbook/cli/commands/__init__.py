"""The subcommands: one module for each, with the same name.

The module's docstring is the help text, `configure_parser(parser)` adds the arguments, and
`run_command(arguments)` runs the command or raises `UserError`.
"""
