"""Words an exception for the `plugin-error` diagnostic."""

import traceback
from pathlib import PurePath

_LIBRARY_FOLDERS = (PurePath(__file__).parent, PurePath(traceback.__file__).parent)


def summarise(error: BaseException) -> str:
    """One line: the exception, and the last place in the plugin's own code that it passed."""
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, ModuleNotFoundError):
        message += "; only modules that are imported at the top of a file get built in"
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file = PurePath(frame.f_code.co_filename)
        if file.suffix == ".py" and not any(map(file.is_relative_to, _LIBRARY_FOLDERS)):
            message += f" ({file.name}:{line})"
            break
    return message.encode(errors="replace").decode()
