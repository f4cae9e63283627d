"""Results and solutions on a terminal."""

from collections.abc import Sequence
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..marking.result import Cell, Result
from ..problems.task import Task
from ..text import Words, msg, say
from . import labels, solution, statement

_STYLES = {"correct": "green", "carried": "cyan", "wrong": "bold red", "missing": "yellow", "unreadable": "yellow"}
_SOLUTION_PLACES = 6


def _plain(text: str) -> str:
    """Without control characters, which a student's text could use to rewrite the screen."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


class Terminal:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self._console = Console(highlight=False, markup=False, emoji=False)

    def line(self, words: Words = "", style: str = "") -> None:
        self._console.print(Text(_plain(say(words, self.lang)), style), soft_wrap=True)

    def table(self, header: Sequence[Words], rows: Sequence[Sequence[str | Text]], numeric: bool = True) -> None:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for name in header:
            table.add_column(Text(say(name, self.lang)), justify="right" if numeric else "left", overflow="fold")
        for row in rows:
            table.add_row(*(Text(_plain(cell)) if isinstance(cell, str) else cell for cell in row))
        self._console.print(table)

    def solution(self, task: Task) -> None:
        self.line(task.exercise.title, "bold")
        header, *rows = statement.data_table(task, self.lang)
        self.table(header, rows)
        for given in statement.givens(task, self.lang):
            self.line(given)
        steps = solution.shown_steps(task)
        places = max(_SOLUTION_PLACES, task.places)
        for before, number, step in zip([0, *steps], steps, statement.worked(task, steps, self.lang, places)):
            self.line("\n…\n" if number > before + 1 else "")
            self.line(step["caption"], "bold")
            self.line("\n".join(f"  {line}" for line in step["lines"]))
        for remark in solution.remarks(task, self.lang):
            self.line(f"\n{remark}")

    def _cell(self, cell: Cell) -> Text:
        if cell.verdict is None:
            return Text()
        text = f"{say(cell.written, self.lang)} {labels.VERDICTS[cell.verdict][0]}"
        return Text(
            _plain(text + (f" ({say(cell.expected, self.lang)})" if cell.expected else "")), _STYLES[cell.verdict]
        )

    def result(self, result: Result) -> None:
        status, score = labels.STATUSES[result.status], labels.score(result.score, result.max_score)
        self.line(msg("{title}: {status}, {score}", title=result.title, status=status, score=score), "bold")
        for words in (labels.headline(result), *result.hints, *result.notes):
            if words:
                self.line(words)
        for text in filter(None, (result.source_line and f"    {result.source_line}", result.call)):
            self.line(f"\n{text}")
        for _, run in groupby(result.steps, lambda step: [cell.key for cell in step.cells]):
            steps = list(run)
            rows: list[list[str | Text]] = [
                [f"{step.step} {step.caption}", *map(self._cell, step.cells)] for step in steps
            ]
            self.line()
            self.table([msg("step"), *(cell.label for cell in steps[0].cells)], rows)
        if result.first_error:
            used = {cell.verdict for step in result.steps for cell in step.cells}
            key = [f"{sign} {say(words, self.lang)}" for v, (sign, words) in labels.VERDICTS.items() if v in used]
            key += [say(msg("in brackets: the expected value"), self.lang)] * (result.reveal == "solution")
            self.line("   ".join(key), "dim")
        for working in result.working:
            self.line()
            self.line(working.caption, "bold")
            self.line("\n".join(f"  {say(line, self.lang)}" for line in working.lines))
