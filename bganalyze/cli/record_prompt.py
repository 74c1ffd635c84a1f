"""The prompt of `record`. It is a module of its own because prompt_toolkit is slow to load."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.shortcuts import CompleteStyle

from bganalyze.app.record import QUIT, Session
from bganalyze.app.record_sheet import RefusedError, completions
from bganalyze.cli.console import write
from bganalyze.errors import InputError, OutputError
from bganalyze.render.terminal import safe, styler_for
from bganalyze.render.text.record import HELP, listing, prompt, question, screen, what_happened

_MENU_LINES = 6  # with the board, this fills a screen of 24 lines


class _Plays(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        state = self._session.sheet.state
        typed = re.sub(r"^[^\W\d][^:]*:\s*", "", document.text_before_cursor)
        for line in completions(state, typed) if state else ():
            yield Completion(line, -len(typed), display=line.partition(" ")[2])


def converse(session: Session) -> None:
    with suppress(EOFError, KeyboardInterrupt):
        _ask_for_the_terms(session)
        _take_turns(session)


def _ask_for_the_terms(session: Session) -> None:
    ask = PromptSession[str]().prompt

    def play_to(answer: str) -> None:
        if not re.fullmatch("[0-9]{1,9}", answer):
            raise InputError("the length is a number, such as 7")
        session.play_to(int(answer))

    while not session.has_players:
        _attempt(lambda: session.name((ask("First player: "), ask("Second player: "))))
    while not session.has_length:
        _attempt(lambda: play_to(ask("Match length (0 for money): ").strip()))


def _attempt(action: Callable[[], object]) -> None:
    try:
        action()
    except OutputError:
        raise
    except InputError as error:
        if isinstance(error, RefusedError) and error.choices:
            write(f"{question(error.choices)}\n")
            return
        can_stand = isinstance(error, RefusedError) and error.can_stand
        hint = '\nIf it was really played, type "stands".' if can_stand else ""
        write(f"{styler_for(sys.stdout)('Refused:', 'bold', 'red')} {safe(str(error))}{hint}\n")


def _take_turns(session: Session) -> None:
    ask = PromptSession[str](
        completer=_Plays(session),
        complete_style=CompleteStyle.MULTI_COLUMN,
        reserve_space_for_menu=_MENU_LINES,
    ).prompt
    style = styler_for(sys.stdout)

    def obey(line: str) -> None:
        if line.lower() in ("help", "h"):
            write(f"{HELP}\n")
        elif listed := re.fullmatch(r"(?i)list\s*([0-9]{1,4})?", line):
            write(listing(session.lines(int(listed[1]) if listed[1] else None)) + "\n")
        elif edit := re.fullmatch(r"(?i)edit\s*(?:([0-9]{1,4})\.)?([0-9]{1,4})", line):
            lines = session.lines(int(edit[1]) if edit[1] else None)
            old = next((each.text for each in lines if each.move == int(edit[2])), None)
            if old is None:
                raise RefusedError(f'there is no move {edit[2]}; "list" numbers the moves')
            obey(f"{line} {ask(f'{line}> ', default=old) or old}")
        elif line:
            before = session.sheet
            told = session.enter(line)
            moves = what_happened(before, session.sheet)
            happened = [". ".join(moves)] if moves else []
            write("".join(f"{safe(text)}\n" for text in (*happened, *told)))
            write(f"{screen(session.draft, style)}\n")

    write(f'Type a turn such as "31 5" or "43 20 10", or "help".\n{screen(session.draft, style)}\n')
    while (typed := ask(prompt(session.sheet)).strip()).lower() not in QUIT:
        _attempt(lambda: obey(typed))
