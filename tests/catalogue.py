"""Keeps the Polish catalogue in step with the source: `python -m tests.catalogue` updates and compiles it."""

import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).parents[1] / "grader"
SOURCE = PACKAGE / "text/locale/pl/LC_MESSAGES/grader.po"
COMPILED = SOURCE.with_suffix(".mo")
CLICK = (
    "Usage:",
    "Options",
    "Commands",
    "Show this message and exit.",
    "Show the version and exit.",
    "Error: {message}",
    "Try '{command} {option}' for help.",
    "Missing argument",
    "Missing option",
    "No such command {name!r}.",
    "Invalid value for {param_hint}: {message}",
    "required",
)


def messages_in_source():
    methods = [("**.py", "python"), ("**.html", "jinja2"), ("course_template/**", "jinja2")]
    found = extract_from_dir(PACKAGE, methods, keywords={"msg": (1,), "_": (1,), "counted": (1, 2)})
    return list(dict.fromkeys([*(message for _, _, message, _, _ in found), *CLICK]))


def stored():
    with SOURCE.open("rb") as file:
        return read_po(file)


def compiled(catalogue):
    write_mo(data := io.BytesIO(), catalogue)
    return data.getvalue()


if __name__ == "__main__":
    old = stored()
    new = Catalog("pl", project="Stepgrader", version="", header_comment="# Polish messages.", fuzzy=False)
    new.creation_date, new.revision_date = old.creation_date, old.creation_date
    for id in messages_in_source():
        new.add(id, old[id].string if id in old else None).flags.clear()
    with SOURCE.open("wb") as file:
        write_po(file, new, width=0, no_location=True)
    COMPILED.write_bytes(compiled(stored()))
    for message in new:
        if not all(message.string if message.pluralizable else [message.string]) if message.string else True:
            print("Untranslated:", message.id)
