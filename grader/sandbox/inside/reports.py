"""An error in a student's code, as data for the grader to word."""

import re
from typing import Any

from . import surroundings

Reply = dict[str, Any]


class NotNumbers(Exception):
    pass


def described(error: BaseException) -> Reply:
    """The error, at the innermost line of the student's own code."""
    unit, line, traceback = None, None, error.__traceback__
    places = [(error.filename, error.lineno)] if isinstance(error, SyntaxError) else []
    while traceback:
        places.append((traceback.tb_frame.f_code.co_filename, traceback.tb_lineno))
        traceback = traceback.tb_next
    for name, number in places:
        if own := re.fullmatch(r"<unit (\d+)>", name or ""):
            unit, line = int(own[1]), number
    kinds = {
        surroundings.LimitReached: "limit",
        surroundings.NotAllowed: "library",
        surroundings.AskedForInput: "input",
        MemoryError: "memory",
        NotNumbers: "value",
    }
    kind = next((name for cls, name in kinds.items() if isinstance(error, cls)), "error")
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, ImportError) and error.path:  # The instructor's folders are nothing to the student.
        text = text.replace(f" ({error.path})", "")
    name = getattr(error, "name", None) if isinstance(error, NameError | ImportError) else None
    return {"kind": kind, "type": type(error).__name__, "text": text[:300], "name": name, "unit": unit, "line": line}
