"""Finds the matches in a file of results, however it is laid out, as lines of named cells."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import accumulate, pairwise, permutations, takewhile
from typing import NamedTuple, TypeAlias

from bganalyze.errors import InputError
from bganalyze.formats.dates import readings
from bganalyze.names import name_key
from bganalyze.tournament.event import Event, row_place, setting
from bganalyze.tournament.grids import UNREAD, UNSAVED, Grid, Jotting, cell_at, read_grids
from bganalyze.tournament.labels import (
    Role,
    names_a_stage,
    names_a_time,
    role_of,
    round_key,
    side_named,
    stage_and_round,
    unaccented,
)
from bganalyze.words import excerpt, word_key

Columns: TypeAlias = dict[str, int]  # the place of each, by what it holds
OTHER = "other:"  # starts the key of a column that is not understood; its heading follows

_FIRST = "(?:1|a|one|left|white|home|heim|thuis|casa|domicile|hjemme|hemma)"
_SECOND = "(?:2|b|two|right|black|away|gast|uit|ospite|visitante|exterieur|visiteur|ude|borta)"
_PERSON = (
    "player(?:name)?|name|participant|member|team|spieler|joueur|speler|jugador|giocatore|nom"
    "|jogador|spiller|spelare|oyuncu|gracz|zawodnik|hrac|pelaaja|competitor|contestant|teilnehmer"
    "|deelnemer|naam|nombre|nome|navn|namn|παικτησ|игрок"
)
_PLAYER = f"(?:{_PERSON}|p|)"
_OPPONENT = "(?:opponents?|opp|gegner|adversaire|tegenstander|rival|oponente|avversario)"
_WINNER = "(?:winners?|winning|sieger|gewinner|vainqueur|gagnant|winnaar|ganador|vincitore)"
_LOSER = "(?:losers?|losing|beat(?:en)?|defeated|verlierer|perdant|verliezer|perdedor|perdente)"
_STAGE_COLUMNS = ("event", "division", "stage", "flight", "draw", "bracket", "group")


def _figures(key: str, word: str) -> dict[str, str]:
    """The headings of a figure that each player has."""
    sides = {"1": f"{_PLAYER}{_FIRST}|player|local", "2": f"{_PLAYER}{_SECOND}|{_OPPONENT}"}
    sides |= {"_winner": _WINNER, "_loser": _LOSER}
    both = {key + side: f"(?:{word})(?:{who})|(?:{who})s?(?:{word})" for side, who in sides.items()}
    return both | {key: f"(?:final|match)?(?:{word})(?:csv)?"}


_HEADINGS = {
    "player1": f"{_PLAYER}{_FIRST}(?:name|player|id)?|firstplayer",
    "player2": f"{_PLAYER}{_SECOND}(?:name|player|id)?|secondplayer|{_OPPONENT}(?:name)?"
    "|playedagainst",
    "player": _PERSON,
    "versus": "versus",  # the opponent, unless it only stands between the two players
    "local": "local",  # the home player in Spanish, but the venue in Portuguese
    "result": "(?:match|final)?results?|res|outcome|wl|winloss|wonlost|ergebnis|resultat|uitslag"
    "|resultado|risultato|endstand|wynik|sonuc|tulos|vysledek|σκορ|счет",
    **_figures("score", "scores?|s|result|punteggio|marcador|skor"),
    **_figures("points", "points?|pts|punkte|punten|puntos|punti|pontos|poang|poeng|punkty|puan"),
    **_figures("pr", "pr|performance(?:rating)?"),
    "scored": "(?:points|pts)?for|pf",
    "conceded": "(?:points|pts)?(?:against|agst)|pa",
    "leg": r"(?:match|leg|spiel|partie|partid[ao]|partita|wedstrijd|manche)\d(?:score|result)?"
    r"|\d(?:st|nd|rd|th)(?:match|leg)(?:score|result)?",
    "winner": f"{_WINNER}(?:name|id|player)?|wonby|advances",
    "loser": f"{_LOSER}(?:name|id|player)?|lostby",
    "won": "won|win",
    "lost": "lost",
    "round": "round(?:no|number|name)?|rd|rnd|runde|ronde|ronda|tour|tur|turno|rodada|runda|omgang"
    "|kolo|kierros|γυροσ|тур|раунд",  # noqa: RUF001  # Greek and Russian
    "week": "week(?:no|number)?|wk|matchday|spieltag|woche|semaine|journee|jornada|giornata|kolejka"
    "|speeldag|semana",
    "day": "day|month|session|tag|jour",
    "event": "event|tournament|competition|turnier|tournoi|toernooi|torneo|wettbewerb",
    "division": "division|div|class|level|category|section|league|klasse|kategorie|categorie|liga",
    "stage": "stage|phase|fase|tableau",
    "flight": "flight",
    "draw": "draw",
    "bracket": "bracket",
    "group": "group|pool|gruppe|groupe|grupo|groep|poule|girone",
    "length": "(?:match)?(?:length|lange)(?:points|pts)?|(?:match|played|race)?to|len|ml|pointmatch"
    "|longueur|lengte",
    "series": "bestof",
    "date": "(?:match)?date(?:played|time)?|playedon|datum|fecha|data",
    "played": "played",
    "match": "(?:match|game|spiel|table|board|tisch)(?:no|nr|number|id)?|no|nr|id",
    "note": "notes?|remarks?|comments?|status|state|ruling|bemerkung(?:en)?|kommentar|remarques?"
    "|observaciones|notas?|opmerking(?:en)?",
    "walkover": "walkover|forfeit(?:ed)?|wo|ff|dq|disqualified|default",
}
_HEADING = re.compile("|".join(f"(?P<{key}>{pattern})" for key, pattern in _HEADINGS.items()))
MEANINGS = (*_HEADINGS, "ignore")
# The first serves as the second, in a table that has no such column.
_STAND_INS = (
    ("scored", "score1"), ("conceded", "score2"), ("points1", "score1"), ("points2", "score2"),
    ("points_winner", "score_winner"), ("points_loser", "score_loser"), ("points", "score"),
    ("week", "round"), ("day", "round"), ("played", "date"), ("won", "result"),
    ("local", "player1"),
)  # fmt: skip
_DID_WIN = {"y": "W", "n": "L", "no": "L", "false": "L"}  # the answers to a heading "Won?"
_RESULT_IN = {"score1", "score", "result", "winner", "loser", "leg0"}
_NO_MATCH_IN = {"round", "week", "day", "length", "date", "note", "match", *_STAGE_COLUMNS}
# Such a column may stand beside one of the usual names, so it cannot share their meaning.
_OTHER_DIVISION = re.compile("categoria|serie|staffel|reeks|række|conference|niveau|nivel|divisi.+")
_ROUND_TITLE = re.compile(
    r"(?i)(round|runde|ronde|week) (\d+\b|of \d+|\w+$)|(semi|quarter)?[- ]?finals?(?= *($|[-(:,]))"
)
_ROUND_LENGTH = re.compile(r"(?i)([\w-]+):? (?:(?:is|are) )?(?:played )?to (\d\d?)\b")
_PR_SOURCE = re.compile(r"\b(xg\d?\+*|gnu(bg)?|bgblitz|\d-?ply)\b")  # as in "PR A (XG)"
_VERSUS = re.compile(r"(?i)(.+?) (?:vs?\.?|[-\u2013]) (.+)")
_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt|totaal|totale|average)\b|#\D")
_BROKEN_CELL = re.compile(
    r"#(FORMULA|REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|BEZUG!|NV|WERT!)|=[A-Z]+[(\d].*"
)
_ROWS_TO_FIND_THE_HEADER = 100
_HEADINGS_SHOWN = 12
_MOST_WORDS_IN_A_STAGE = 4


class Line(NamedTuple):
    """One match, or one player's side of it, with its filled cells under what they hold."""

    number: int  # of its row
    cells: dict[str, str]
    headings: tuple[str, ...] = ()  # the titles and cells that name its stage
    round: str = ""


class Listing(NamedTuple):
    """The matches under one header."""

    worksheet: str
    lines: list[Line]
    is_by_outcome: bool = False  # its only columns of players are Winner and Loser
    is_by_player: bool = False  # so each match may be there from both sides
    is_weekly: bool = False
    is_crosstable: bool = False


def find_listings(
    data: bytes, event: Event, encoding: str | None
) -> tuple[list[Listing], list[Jotting]]:
    listings: list[Listing] = []
    jottings: list[Jotting] = []
    unread: list[Jotting] = []
    tops: list[list[str]] = []
    for name, grid, marks in read_grids(data, encoding):
        if name and event.worksheet and name_key(name) != name_key(event.worksheet):
            continue
        tops += grid[:_ROWS_TO_FIND_THE_HEADER]
        page = _Page(name, _with_pairings_split(grid), event.columns)
        if found := list(page.listings()):
            listings += found
            jottings += page.jottings + marks
            if not name:  # this separator fits the file
                break
        elif name:
            texts = (" | ".join(filter(None, row)) for row in grid)
            unread += [Jotting(name, n, text, UNREAD) for n, text in enumerate(texts, 1) if text]
    if not listings:
        where = f" in the worksheet {excerpt(event.worksheet)}" if event.worksheet else ""
        raise InputError(f"no header row found{where}: {_lacking(tops, event.columns)}")
    if len({listing.worksheet for listing in listings}) > 1:
        return listings, jottings + unread
    return (
        [listing._replace(worksheet="") for listing in listings],
        [jotting._replace(worksheet="") for jotting in jottings] + unread,
    )


def _lacking(rows: Grid, explained: Mapping[str, str]) -> str:
    """What the row that is most like a header would need to be one."""
    meanings = _Page("", rows, explained).meanings
    filled = ([cell for cell in row if cell] for row in rows)
    header = max(filled, key=lambda row: (sum(map(bool, meanings(row))), len(row)), default=[])
    keys = meanings(header)
    players = sum(key in ("player", "player1", "player2") for key in keys)
    needed, key = 'the result, such as "Score" or "Winner"', "score"
    if players < 2:
        needed = 'each player, such as "Player 1" and "Player 2", or "Winner" and "Loser"'
        key = "player2" if players and "player2" not in keys else "player1"
        key = "loser" if "winner" in keys and not players else key
    seen = ", ".join(map(excerpt, header[:_HEADINGS_SHOWN])) or "nothing"
    unknown = next((cell for cell, key in zip(header, keys, strict=True) if not key), "Host")
    return (
        f"the likeliest row has {seen}, and lacks a column for {needed}. The event file can "
        f"explain a heading, as in {setting(('columns', unknown[:40]), key)}"
    )


@lru_cache(maxsize=8192)
def _meaning(heading: str) -> str:
    """A heading such as "R1 opponent" means what its last word does."""
    text = unaccented(heading[:40])
    word = word_key(_PR_SOURCE.sub("", text) if re.search(r"\bpr\d?\b", text) else text)
    found = _HEADING.fullmatch(word) or _HEADING.fullmatch(re.sub(r"^(?:round|rd|r)\d+", "", word))
    return found.lastgroup or "" if found and (len(word) > 1 or word in "ab") else ""


def _settled(found: Mapping[str, list[int]], header: Sequence[str]) -> Columns:
    """The columns of one block, or none if they cannot hold a match."""
    found = dict(found)
    legs = found.pop("leg", [])
    if not found.keys() & {*_RESULT_IN, "points1"}:
        found |= {f"leg{n}": [place] for n, place in enumerate(legs)}
    # "Against" heads the opponents, unless it goes with "For".
    if len(found.get("conceded", [])) == 1 + ("scored" in found) and "player2" not in found:
        found["player2"], against = found["conceded"][:1], found.pop("conceded")[1:]
        found |= {"conceded": against} if against else {}
    if "versus" in found and "player2" not in found and len(found.get("player", [])) == 1:
        found["player2"] = found.pop("versus")
    # "Player, Score, Player, Score" and "Player, Opponent" number their columns by their order.
    for key in ("player", "score", "points", "pr"):
        if len(found.get(key, [])) == 2 or (key in found and f"{key}2" in found):
            for numbered, place in zip((f"{key}1", f"{key}2"), found.pop(key), strict=False):
                found[numbered] = [*found.get(numbered, []), place]
    if {"won", "lost"} <= found.keys() and not found.keys() & {"player", "player1", "winner"}:
        found["winner"], found["loser"] = found.pop("won"), found.pop("lost")
    elif {"won", "lost"} <= found.keys():
        found["scored"], found["conceded"] = found.pop("won"), found.pop("lost")
    for stand_in, key in _STAND_INS:
        if stand_in in found and key not in found and not (key == "score" and "score1" in found):
            found[key] = found[stand_in]
    if not {"player1", "player2"} <= found.keys() and {"winner", "loser"} <= found.keys():
        found["player1"], found["player2"] = found["winner"], found["loser"]
    if not {"player1", "player2"} <= found.keys() or not found.keys() & _RESULT_IN:
        return {}
    columns = {key: places[0] for key, places in found.items()}
    for key, (first, *others) in found.items():
        if others and key not in ("note", "match", "walkover"):
            pair = f"{excerpt(header[first])} and {excerpt(header[others[0]])}"
            raise InputError(f"the columns {pair} mean the same; rename one")
        columns |= {f"{OTHER}{header[place]}": place for place in others}
    if ("score1" in columns) != ("score2" in columns):
        alone = excerpt(header[columns.get("score1", columns.get("score2", 0))])
        raise InputError(f"{alone} is a score column for only one of the two players")
    return columns


class _Page:
    """A worksheet or a text file, which may hold tables below and beside each other."""

    def __init__(self, name: str, grid: Grid, explained: Mapping[str, str]) -> None:
        self.name, self.grid = name, grid
        self.jottings: list[Jotting] = []
        self._explained = {name_key(heading): key for heading, key in explained.items()}
        self._titles: dict[int, tuple[str, str]] = defaultdict(lambda: ("", ""))  # of each block

    def listings(self) -> Iterator[Listing]:
        headers: dict[int, list[Columns] | Listing] = {}
        follows_a_gap = True
        for at, row in enumerate(self.grid):
            if not headers and at >= _ROWS_TO_FIND_THE_HEADER:
                break
            filled = len(row) - row.count("")
            if filled > 1 and (found := self._header(at, not headers, follows_a_gap)) is not None:
                headers[at] = found
            follows_a_gap = filled <= 1
        spans = {at: _spans([] if isinstance(b, Listing) else b) for at, b in headers.items()}
        titles = {(at, s.start): self._above(at, s) for at in headers for s in spans[at]}
        # The title of a lone table is that of the event.
        are_stages = sum(map(bool, titles.values())) > 1
        for at, end in pairwise([*headers, len(self.grid)]):
            for span in spans[at]:
                self._take_titles(titles[at, span.start], span.start, are_stages)
            if isinstance(found := headers[at], Listing):
                named = (
                    each._replace(headings=(self._titles[0][0], *each.headings))
                    for each in found.lines
                )
                yield found._replace(lines=list(named))
                for n in range(max([at, *(line.number for line in found.lines)]), end):
                    if len(alone := list(filter(None, self.grid[n]))) == 1:
                        self.jottings.append(Jotting(self.name, n + 1, alone[0]))
            else:
                yield from map(partial(self._listing, at, end), found, spans[at])

    def meanings(self, row: Sequence[str]) -> list[str]:
        if self._explained:
            return [self._explained.get(name_key(cell)) or _meaning(cell) for cell in row]
        return list(map(_meaning, row))

    def _header(
        self, at: int, is_first: bool, follows_a_gap: bool
    ) -> list[Columns] | Listing | None:
        """The blocks of a list of matches, or a whole table of another layout.

        A table that holds no matches, such as the standings, has no blocks.
        """
        row = self.grid[at]
        keys = self.meanings(row)
        is_wordy = any(keys) and not any(cell[:1].isdigit() for cell in row)
        # Players too may be called A and B, or Player 1 and Player 2.
        if is_first or (is_wordy and not {"A", "B"} & set(row)):
            try:
                if blocks := list(self._blocks(row, keys)):
                    return blocks
            except InputError as error:
                raise InputError(f"{row_place(self.name, at + 1)}: {error}") from None
        if not (is_first or follows_a_gap):
            return None
        whole = self._crosstable(at) or self._wall_chart(at, keys) or self._in_pairs(at, keys)
        return whole or ([] if "player" in keys and is_wordy and not is_first else None)

    def _blocks(self, header: Sequence[str], keys: Sequence[str]) -> Iterator[Columns]:
        """A block ends where its headings start again, or a gap sets off other players."""
        found: dict[str, list[int]] = {}
        players = {"player", "player1", "player2", "winner"}
        for place, key in enumerate(keys):
            is_repeat = len(found.get(key, [])) > (key in ("player", "score", "points", "pr"))
            is_repeat |= key == "player" and "player2" in found
            is_gap = bool(place and header[place] and not header[place - 1])
            more = players & set(keys[place:])
            is_new = more and (is_repeat or (is_gap and (more != {"winner"} or "loser" in keys)))
            if is_new and (columns := _settled(found, header)):
                yield columns
                # "Player, Opponent, Result, Opponent, Result" names each player only once.
                found = {"player1": [columns["player1"]]} if more == {"player2"} else {}
            if header[place] and key != "ignore":
                found.setdefault(key or OTHER + header[place], []).append(place)
        if columns := _settled(found, header):
            yield columns

    def _above(self, at: int, span: slice) -> list[str]:
        """The titles above a header, nearest first."""
        above = (list(filter(None, row[span])) for row in self.grid[max(0, at - 4) : at][::-1])
        return [cells[0] for cells in takewhile(lambda cells: len(cells) < 2, above) if cells]

    def _take_titles(self, titles: Sequence[str], block: int, are_stages: bool) -> None:
        for title in reversed(titles):
            is_stage = are_stages and (title == titles[0] or names_a_stage(title))
            stage, round_name = _heading(title, is_stage) or ("", self._titles[block][1])
            self._titles[block] = stage or self._titles[block][0], round_name
        self.jottings = [each for each in self.jottings if each.text not in titles[:1]]

    def _listing(self, at: int, end: int, columns: Columns, span: slice) -> Listing:
        header = self.grid[at]
        columns = _by_content(columns, header, rows := self.grid[at + 1 : end])
        stages = [key for key in _STAGE_COLUMNS if key in columns]
        # In these, an empty cell means "as above", and not "none".
        written_once = {
            key
            for key in stages
            if not any(
                a and a == b for a, b in pairwise(cell_at(row, columns[key]) for row in rows)
            )
            or ("round" not in columns and key == "stage")
        }
        title, round_name = self._titles[span.start]
        if own := re.match(r"(?i)(?:round|rd|r) ?\d+", header[columns["player2"]]):
            round_name = own[0]
        stated = _ROUND_LENGTH.findall("; ".join(self._above(at, span)))
        lengths = {round_key(name): n for name, n in stated if round_key(name).players_left}
        lines, above, day = [], dict[str, str](), {}
        for number, row in enumerate(rows, at + 2):
            filled = [cell for cell in row[span] if cell]
            cells = {key: row[n] for key, n in columns.items() if n < len(row) and row[n]}
            self._refuse_broken(number, cells, columns)
            if columns.get("won") == columns.get("result") and "won" in cells:
                cells["result"] = _DID_WIN.get(cells["won"].lower(), cells["won"])
            is_alone = len(filled) == 1 and "player2" not in cells
            if is_alone and readings(filled[0]) and names_a_time(filled[0]):
                day = {"date": filled[0]}
            elif is_alone and (heading := _heading(filled[0], names_a_stage(filled[0]))):
                title, round_name = heading[0] or title, heading[1]
            elif len(filled) <= 1 or (_TOTAL.match(filled[0]) and not _is_a_match(cells)):
                self.jottings += [Jotting(self.name, number, " ".join(filled))] * bool(filled)
            elif cells.keys() - _NO_MATCH_IN:
                # A stage or a round is often written only once, beside its first match.
                here: dict[str, str] = {}
                for key in stages:
                    is_inherited = key in written_once and all(
                        here[k] == above.get(k) for k in here
                    )
                    here[key] = cells.pop(key, "") or (above.get(key, "") if is_inherited else "")
                round_name = cells.get("round", round_name if here == above or not above else "")
                above = here
                parts = (_spelled_out(key, text, "round" in columns) for key, text in here.items())
                if length := lengths.get(round_key(round_name)):
                    cells.setdefault("length", length)
                line = Line(number, day | cells if day else cells, (title, *parts), round_name)
                lines += _legs(line, columns) if "leg0" in columns else [line]
        self._titles[span.start] = title, ""
        opponents = header[columns["player2"]].lower()
        is_by_player = bool(re.search(f"{_OPPONENT}|against|versus", opponents))
        return Listing(
            self.name,
            _with_names_repeated(lines) if is_by_player else lines,
            is_by_outcome=columns.get("winner") == columns["player1"],
            is_by_player=is_by_player,
            is_weekly=columns.get("round", -1) in (columns.get("week"), columns.get("day")),
        )

    def _refuse_broken(self, number: int, cells: Mapping[str, str], columns: Columns) -> None:
        for key, text in cells.items():
            if text[0] in "#=" and _BROKEN_CELL.fullmatch(text) and not key.startswith(OTHER):
                from openpyxl.utils import get_column_letter

                cell = f"{get_column_letter(columns[key] + 1)}{number}"
                cause = f"holds the error {text}; mend its formula"
                if text == UNSAVED or text[0] == "=":
                    cause = "is a formula with no saved value; open it in a spreadsheet and save it"
                raise InputError(f"{row_place(self.name, number)}: the cell {cell} {cause}")

    def _below(self, at: int, place: int) -> dict[int, list[str]]:
        """The rows under a header by their numbers, as far as they name a player in this column."""
        rows = {}
        for n in (n for n in range(at + 1, len(self.grid)) if any(self.grid[n])):
            row = self.grid[n]
            is_title = not any(self.grid[n - 1]) and len(row) - row.count("") == 1
            if is_title or not cell_at(row, place) or _TOTAL.match(row[place]):
                break
            rows[n + 1] = row
        return rows

    def _crosstable(self, at: int) -> Listing | None:
        header, first = self.grid[at], next(filter(any, self.grid[at + 1 : at + 3]), [])
        place = next((n for n, cell in enumerate(first) if any(map(str.isalpha, cell))), None)
        if place is None or len(header) < place + 4:
            return None
        below = list(self._below(at, place).items())[: len(header)]
        rows = [row for _, row in below]
        if not (columns := _opponents(header, rows, place)):
            return None
        lines = []
        for one, another in permutations(sorted(columns), 2):
            cell, mirror = (
                cell_at(rows[one], columns[another]),
                cell_at(rows[another], columns[one]),
            )
            players = {"player1": rows[one][place], "player2": rows[another][place]}
            number = below[one][0]
            self._refuse_broken(number, {"score": cell or "-"}, {"score": columns[another]})
            is_blank = [not re.search(r"[^\Wx]", text.lower()) for text in (cell, mirror)]
            if all(re.fullmatch(r"-?\d+", text) for text in (cell, mirror)):  # each player's points
                lines += [Line(number, players | {"score1": cell, "score2": mirror})] * (
                    one < another
                )
            elif not is_blank[0]:
                meetings = re.split(r" ?[,;] ?| / |(?<=\d) (?=\d)", cell)
                lines += [Line(number, players | {"result": each}) for each in meetings]
            elif is_blank[1] and one < another:
                lines.append(Line(number, players))
        return Listing(self.name, lines, is_by_player=True, is_crosstable=True)

    def _wall_chart(self, at: int, keys: Sequence[str]) -> Listing | None:
        """A row a player and a column a round, with cells such as "W 7-3 Bob" or "+4"."""
        header = self.grid[at]
        rounds = [n for n, cell in enumerate(header) if round_key(cell).is_understood]
        if "player" not in keys or len(rounds) < 2 or at + 1 == len(self.grid):
            return None
        rows, lines = self._below(at, place := keys.index("player")), []
        names = {
            row[0].rstrip(".") if place else str(n): row[place]
            for n, row in enumerate(rows.values(), 1)
        }
        for number, row in rows.items():
            for n in (n for n in rounds if cell_at(row, n).strip("-")):
                cell = re.sub(r" \(\d+\)$", "", row[n])
                mark = r"(?i)(?<!\S)(?:[WL](?![^\W\d])|w/o|ff)|^[-+]|\(?\d+[-:]\d+\)?"
                opponent = re.sub(r"^vs?\.? ", "", re.sub(mark, "", cell).strip(" ,:"))
                result = " ".join(re.findall(mark, cell)).replace("+", "W")
                cells = {"player1": row[place], "player2": names.get(opponent, opponent)}
                lines.append(
                    Line(number, cells | {"result": re.sub("^-", "L", result)}, (), header[n])
                )
        players = set(names.values())
        is_chart = 2 * sum(
            bool(e.cells["result"]) and e.cells["player2"] in players for e in lines
        ) > len(lines)
        return Listing(self.name, lines, is_by_player=True) if is_chart else None

    def _in_pairs(self, at: int, keys: Sequence[str]) -> Listing | None:
        """A row for each player of a match, which the match's or the table's number joins."""
        if not {"player", "match"} <= set(keys) or not {"score", "points", "result"} & set(keys):
            return None
        matches, shared = defaultdict(list), dict[str, str]()
        for number, row in enumerate(self.grid[at + 1 :], at + 2):
            cells = {key: cell for key, cell in zip(keys, row, strict=False) if key and cell}
            if "player" in cells:
                shared |= {key: cells[key] for key in cells.keys() & _NO_MATCH_IN - {"note"}}
                matches[frozenset(shared.items())].append((number, shared | cells))
        if {len(sides) for sides in matches.values()} - {1} != {2}:
            return None
        lines = []
        for (number, first), *others in matches.values():
            sides = first, others[0][1] if others else {}
            cells = {
                key: text for side in sides for key, text in side.items() if key in _NO_MATCH_IN
            }
            for seat, side in enumerate(sides, 1):
                score = side.get("score") or side.get("points") or side.get("result")
                own = {"player": side.get("player"), "score": score, "pr": side.get("pr")}
                cells |= {f"{key}{seat}": text for key, text in own.items() if text}
            stage = (_spelled_out(k, cells.pop(k), True) for k in _STAGE_COLUMNS if k in cells)
            lines.append(
                Line(number, cells, tuple(stage), cells.get("round", cells.get("week", "")))
            )
        return Listing(self.name, lines)


def _opponents(header: Sequence[str], rows: Grid, place: int) -> dict[int, int]:
    """The column of each row's player, if this is a crosstable. `place` is that of the names.

    A column is headed by its player's name or number, or else it stands in their order.
    """
    owners = {row[0].rstrip(".") if place else str(n + 1): n for n, row in enumerate(rows)}
    owners |= {name_key(row[place]): n for n, row in reversed(list(enumerate(rows)))}
    keys = {n: name_key(cell).rstrip(".") for n, cell in enumerate(header) if n > place and cell}
    columns = {owners[key]: n for n, key in reversed(keys.items()) if key in owners}
    offsets = {n - own for own, n in columns.items()} or {place + 1}
    for own, row in enumerate(rows if len(offsets) == 1 else ()):
        key = keys.get(n := own + min(offsets), "")
        is_start = bool(key) and name_key(row[place]).startswith(key)
        if is_start or (key and len(columns) > 1 and re.fullmatch(r"[\WxX]*", cell_at(row, n))):
            columns.setdefault(own, n)
    plays_self = any(re.search("[1-9WL]", cell_at(rows[own], n)) for own, n in columns.items())
    return {} if len(columns) < 3 or len(columns) <= max(columns) or plays_self else columns


def _spans(blocks: Sequence[Columns]) -> list[slice]:
    """The part of a row that belongs to each block, with its titles."""
    starts = (min(n for n in b.values() if n > max(a.values())) for a, b in pairwise(blocks))
    return [slice(*edges) for edges in pairwise([0, *starts, None])]


def _legs(line: Line, columns: Columns) -> list[Line]:
    """Each match of a series that has a row to itself. Two legs too take two wins."""
    keys = [key for key in columns if key.startswith("leg")]
    scores = [line.cells[key] for key in keys if line.cells.get(key, "").strip("-")]
    cells = {"series": str(len(keys) | 1)} | line.cells
    return [line._replace(cells=cells | {"score": score}) for score in scores or [""]]


def _with_names_repeated(lines: list[Line]) -> list[Line]:
    """Each player's name may be written only once, beside the first of their matches."""
    names = [line.cells.get("player1", "") for line in lines]
    written = list(filter(None, names))
    if not len(set(written)) == len(written) <= min(len(names) * 2 / 3, len(names) - 2):
        return lines
    repeated: Iterator[str] = accumulate(names, lambda above, name: name or above)
    return [
        line._replace(cells=line.cells | {"player1": name})
        if line.cells.keys() & _RESULT_IN
        else line
        for line, name in zip(lines, repeated, strict=True)
    ]


def _with_pairings_split(grid: Grid) -> Grid:
    """A column "Match" with cells such as "Ann v Bob" is two columns, if no other names players."""
    for at, header in enumerate(grid[:_ROWS_TO_FIND_THE_HEADER]):
        if {"player", "player1", "loser"} & set(map(_meaning, header)):
            break
        for place, heading in enumerate(header):
            is_pairing = re.fullmatch("(?i)match|pairing|players|fixture", heading)
            if is_pairing and any(
                _VERSUS.fullmatch(cell_at(r, place)) for r in grid[at + 1 : at + 4]
            ):
                header[place] = "Player 1 v Player 2"
                for row in grid[at:]:
                    both = _VERSUS.fullmatch(cell := cell_at(row, place))
                    row[place : place + 1] = both.groups() if both else (cell, "")
                return grid
    return grid


def _is_a_match(cells: Mapping[str, str]) -> bool:
    return all(any(map(str.isalpha, cells.get(key, ""))) for key in ("player1", "player2"))


def _by_content(columns: Columns, header: Sequence[str], rows: Grid) -> Columns:
    """What a column holds may show what its heading does not."""
    columns = dict(columns)
    for key, place in list(columns.items()):
        filled = [cell for row in rows if (cell := cell_at(row, place))]
        values = set(filled)
        if key.startswith(OTHER) and 1 < len(values) < 40:
            if all(round_key(v).is_understood for v in values) and any(
                round_key(v).players_left and not v.isdigit() for v in values
            ):
                columns.setdefault("round", place)
            elif (
                any(role_of(v) is Role.CONSOLATION for v in values)
                or all(map(names_a_stage, values))
                or _OTHER_DIVISION.fullmatch(unaccented(header[place]))
            ):
                columns.setdefault("flight", place)
        elif key == "points" and (place != columns.get("score") or "winner" in columns):
            # No league gives so many points for a win, and always an odd number.
            if values and values <= set(map(str, range(5, 26, 2))):
                columns.setdefault("length", place)
                if place == columns.get("score"):
                    del columns["score"]
        elif key == "draw":
            # It may give each match's place in the draw, or say that none was drawn.
            is_numbers = all(map(str.isdigit, values)) and len(values) > len(filled) / 3
            if is_numbers or {value.lower() for value in values} <= {"no", "yes", "false", "true"}:
                del columns[key]
        elif (
            key in ("score", "result")
            and not cell_at(header, place + 1)
            and "score1" not in columns
        ):
            # One heading stands over both players' scores.
            pairs = [
                (cell_at(row, place), cell_at(row, place + 1))
                for row in rows
                if cell_at(row, place)
            ]
            if 2 * sum(one.isdigit() and another.isdigit() for one, another in pairs) > len(pairs):
                columns["score1"], columns["score2"] = columns.pop(key), place + 1
    return columns


def _heading(text: str, may_be_a_stage: bool) -> tuple[str, str] | None:
    """The stage and the round that a cell names, if it stands alone on its row."""
    if round_key(text).is_understood and not text.isdigit():
        return "", text
    if title := _ROUND_TITLE.match(text):
        return "", title[0]
    stage, round_name = stage_and_round((), text)
    if stage:
        return stage, round_name
    is_short = len(text.split()) <= _MOST_WORDS_IN_A_STAGE and not text.startswith("sep=")
    is_stage = may_be_a_stage and is_short and not names_a_time(text)
    return (
        (text.rstrip(":"), "")
        if is_stage or (side_named(text) is not None and len(text) > 1)
        else None
    )


def _spelled_out(column: str, text: str, has_rounds: bool) -> str:
    """An A in the Group column is Group A. A number in the Stage column may be a round."""
    may_be_a_round = column == "stage" and (not has_rounds or text == "F")
    is_bare = re.fullmatch(r"[^\W_]|\d+|[IVX]+", text) and not may_be_a_round
    sides = {"w": "Winners", "l": "Losers"} if column == "bracket" else {}
    return sides.get(text.lower(), f"{column.capitalize()} {text}" if is_bare else text)
