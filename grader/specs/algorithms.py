"""Finding an algorithm by its id: bundled, named by the course, or installed."""

import importlib
import importlib.util
import pkgutil
import sys
from pathlib import Path

import reference
from reference.core import Algorithm

from ..text import Words, msg
from .document import Document
from .schema import CourseSpec

ENTRY_POINTS = "stepgrader.algorithms"
COURSE_FILE = "course.yaml"


def bundled_ids() -> list[str]:
    return [m.name.replace("_", "-") for m in pkgutil.iter_modules(reference.__path__) if not m.ispkg]


def bundled_algorithm(id: str) -> type[Algorithm]:
    algorithm: type[Algorithm] = importlib.import_module(f"reference.{id.replace('-', '_')}").ALGORITHM
    return algorithm


def other_algorithms(spec: Document) -> dict[str, type[Algorithm]]:
    """A module runs only if course.yaml names it or its package is installed, never because it lies there."""
    from importlib.metadata import entry_points

    found = []
    for point in entry_points(group=ENTRY_POINTS):
        if point.name == spec.content["algorithm"]:
            try:
                found.append(_declared(point.load()))
            except Exception as error:
                raise spec.refusal(("algorithm",), _failure(error)) from None
    courses = [folder / COURSE_FILE for folder in spec.path.resolve().parents[:2]]
    if path := next(filter(Path.is_file, courses), None):
        course = Document(path)
        for index, name in enumerate(course.validated(CourseSpec).algorithms):
            try:
                found.append(_declared(_imported(path.parent / name)))
            except Exception as error:
                raise course.refusal(("algorithms", index), _failure(error)) from None
    return {algorithm.id: algorithm for algorithm in found}


def _imported(path: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"course_algorithm_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise ImportError(path.name)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _declared(source: object) -> type[Algorithm]:
    algorithm = getattr(source, "ALGORITHM", source)
    if not (isinstance(algorithm, type) and issubclass(algorithm, Algorithm) and algorithm.id and algorithm.title):
        raise TypeError("ALGORITHM")
    return algorithm


def _failure(error: Exception) -> Words:
    return msg(
        "The module cannot be used ({error}). It must set ALGORITHM to a subclass of reference.core.Algorithm.",
        error=f"{type(error).__name__}: {error}",
    )
