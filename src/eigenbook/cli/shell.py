"""Format paths for commands that the user copies into a shell."""

import re
import shlex
from pathlib import PurePath, PureWindowsPath

_WINDOWS_UNQUOTED_PATH = re.compile(r"[\w.:\\-]+")
# Inside double quotes, cmd.exe expands % and !, and PowerShell interprets the other characters.
_WINDOWS_UNQUOTABLE_CHARACTER = re.compile(r'[%!$`"“”„]')


def quote_path(path: PurePath) -> str | None:
    """Quote `path` as one argument for the shells of its platform.

    Returns None for a Windows path that has no form valid in both cmd.exe and PowerShell.
    """
    text = str(path)
    if text.startswith("-"):  # it would be parsed as an option
        text = f".{path.parser.sep}{text}"
    if not isinstance(path, PureWindowsPath):
        return shlex.quote(text)
    if _WINDOWS_UNQUOTABLE_CHARACTER.search(text):
        return None
    return text if _WINDOWS_UNQUOTED_PATH.fullmatch(text) else f'"{text}"'
