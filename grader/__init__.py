"""Stepgrader. The names in `__all__` are its whole public Python API; the submodules are private."""

from typing import TYPE_CHECKING, Any

from .version import __version__

if TYPE_CHECKING:
    from .api import Exercise, Feedback, Refusal, Solution, check, load, solve

__all__ = ["Exercise", "Feedback", "Refusal", "Solution", "__version__", "check", "load", "solve"]


def __getattr__(name: str) -> Any:
    # On first use, so that a command loads only what it needs.
    if name in __all__:
        from . import api

        return getattr(api, name)
    raise AttributeError(name)
