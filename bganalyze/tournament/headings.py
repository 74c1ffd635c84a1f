"""What each column of a results sheet holds, by its heading or else by its cells."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from bganalyze.errors import InputError
from bganalyze.formats.dates import readings
from bganalyze.names import name_key
from bganalyze.tournament.findings import setting
from bganalyze.tournament.grids import Grid, cell_at, column_letters
from bganalyze.tournament.labels import (
    BracketSide,
    Role,
    names_a_stage,
    role_of,
    round_key,
    side_named,
    unaccented,
)
from bganalyze.tournament.notes import SCORE
from bganalyze.words import excerpt, word_key

# The place of each column, by what it holds. Free text may fill several, so its key has the heading
# too: "note:Remarks", "chat:Venue", "ignore:Link", or "unknown:Uwagi".
Columns: TypeAlias = dict[str, int]
UNKNOWN = "unknown"
STAGE_COLUMNS = "event", "division", "stage", "flight", "draw", "bracket", "group"
RESULT_COLUMNS = {"score1", "score2", "score", "result", "winner", "loser", "leg0"}

_FIRST = (
    "(?:1|a|\u03b1|one|your|my|own|left|top|white|home|heim|thuis|casa|domicile|hjemme|hemma|weiss"
    "|wit|hvid)"
)
_SECOND = (
    "(?:2|b|β|two|right|bottom|black|away|gast|uit|ospite|visitante|exterieur|visiteur|ude|borta|schwarz"
    "|zwart|sort)"
)
_PERSON = (
    "player(?:name)?|name|participant|member|team|spieler|joueur|speler|jugador|giocatore|nom"
    "|jogador|spiller|spelare|oyuncu|gracz|zawodnik|hrac|pelaaja|competitor|contestant|teilnehmer"
    "|deelnemer|deltager|entrant|naam|nombre|nome|navn|namn|παικτησ|игрок"
)
_PLAYER = f"(?:{_PERSON}|p|j|sp|)"
_OPPONENT = (
    "(?:(?:your|my)?opponents?|opp|their|gegner|adversaire|tegenstander|rival|oponente|avversario"
    "|mo[dt]stand[ae]re?)"
)
_WINNER = (
    "(?:winners?|winning|sieger|gewinner|vainqueur|gagnant|winnaar|ganador|vincitore|vencedor"
    "|vinder|vinn[ae]re?)"
)
_LOSER = (
    "(?:losers?|losing|beat(?:en)?|defeated|runnerup|verlierer|perdant|vaincu|verliezer|perdedor"
    "|vencido|derrotado|perdente|ta[bp]er|forlorare)"
)
_POINTS = "(?:points?|pts|pkt|punkte|punten|puntos|punti|pontos|po[ae]ng|punkty|puan)"


def _figures(key: str, word: str) -> dict[str, str]:
    """The headings of a figure that each player has."""
    sides = {"1": f"{_PLAYER}{_FIRST}|player|local", "2": f"{_PLAYER}{_SECOND}|{_OPPONENT}"}
    sides |= {"_winner": f"{_WINNER}|w", "_loser": f"{_LOSER}|l"}
    both = {key + side: f"(?:{word})(?:{who})|(?:{who})s?(?:{word})" for side, who in sides.items()}
    return both | {key: f"(?:final|match)?(?:{word})(?:csv)?"}


# These see a heading in lower case, with no accents, spaces or punctuation.
_HEADINGS = {
    "player1": f"{_PLAYER}{_FIRST}(?:name|player|id)?|1(?:{_PERSON})|firstplayer|challenger",
    "player2": f"{_PLAYER}{_SECOND}(?:name|player|id)?|2(?:{_PERSON})|secondplayer"
    f"|{_OPPONENT}(?:name)?"
    "|playedagainst",
    "player": _PERSON,
    "versus": "versus|vs|against|gegen|contre|tegen|mod|contra",
    "local": "local",  # the home player in Spanish, but the venue in Portuguese
    "result": "(?:match|final)?results?|res|outcome|wl|winloss|wonlost|ergebnis|resultat|uitslag"
    "|resultado|risultato|e(?:in|n)dstand|wynik|sonuc|tulos|vysledek|σκορ|счет",
    **_figures("score", "scores?|sc?|result|punteggio|marcador|tanteo|skor"),
    **_figures("points", f"(?:league|liga|table)?{_POINTS}"),
    **_figures("pr", "prs?|performance(?:rating)?"),
    "scored": "(?:points|pts)?for|pf",
    "conceded": "(?:points|pts)against|(?:points|pts)?agst|pa",
    "leg": r"(?:match|leg|spiel|partie|partid[ao]|partita|wedstrijd|manche|kamp)\d(?:score|result)?"
    r"|\d(?:st|nd|rd|th)(?:match|leg)(?:score|result)?|1st|2nd|3rd"
    "|(?:first|second|third)(?:match|leg)|decider|(?:hin|ruck)spiel|aller|retour|ida|vuelta",
    "winner": f"{_WINNER}(?:name|id|player)?|wonby|whowon|advances|through",
    "loser": f"{_LOSER}(?:name|id|player)?|lostby|wholost",
    "won": "(?:did)?(?:you|i)?(?:won|win)",
    "lost": "lost",
    "round": "round(?:no|number|name)?|rd|rnd|runde|ronde|ronda|tour|tur|turno|rodada|runda|omgang"
    "|kolo|kierros|γυροσ|тур|раунд",  # noqa: RUF001  # Greek and Russian
    "week": "week(?:no|number)?|wk|matchday|spieltag|woche|semaine|journee|jornada|giornata|kolejka"
    "|speel(?:dag|ronde)|semana|uge|(?:club|match|league)?(?:night|evening)|(?:spiel|club)?abend"
    "|soiree|(?:speel|club)?avond|(?:klub|spille)?aften|noche",
    "day": "day|month|session|tag|jour|dag|dia|monat|mois|maand|maned|mes",
    "event": "event|tournament|comp(?:etition)?|turnier|tournoi|toernooi|torneo|wettbewerb",
    "division": "division|div|class|level|category|section|league|klasse|kategorie|categorie|liga",
    "stage": "stage|phase|fase|tableau",
    "flight": "flight",
    "draw": "draw",
    "bracket": "bracket",
    "group": "group|pool|gruppe|groupe|grupo|groep|poule|girone|pulje",
    "length": "(?:match|kamp|spiel)?(?:length|lange|længde)(?:points|pts)?|len|ml"
    "|(?:match|played|race)?to|pointmatch|longueur|lengte|longitud",
    "series": "bestof",
    "date": "(?:match)?date(?:played|time)?|playedon|datum|dato|fecha|data",
    "match": "(?:match|game|spiel|kamp|table|board|tisch|tafel|bord|mesa)(?:no|nr|number|id)?"
    "|no|nr|id",
    "walkover": "walkover|wo",
    "forfeit": "(?:forfeit|default)(?:ed)?(?:by)?|ff|dq|disqualified|noshow",
    "note": "not(?:es?|er|as?|iz|izen)|remarks?|(?:any)?comments?|status|state?|statut|estado"
    "|ruling"
    "|(?:be|an)merkung(?:en)?|kommentar(?:er?)?|remarques?|commentaires?|observa(?:cione|tion)s"
    "|comentarios?|opmerking(?:en)?|bemærkning(?:er)?",
    "chat": "venue|location|where|room|ort|lieu|lugar|locatie|sted|td|director|referee|arbit[er]+"
    r"|(?:start|end|finish)?(?:time)?|duration|(?:uhr)?zeit|heure|tijd|tid|hora|\w+edby|paid|fee"
    r"|clock|scorer",
    "ignore": r"\w*(?:link|url|email|stream|video|file|transcript|seed|rating|elo|country|club)\w?"
    r"|(?:club|seed|rating|elo|country|verein)\w{0,7}|log|recorded|identifier"
    r"|gammons?|emailaddress|wins|losses|total|games|moves|minutes|\w+edat",
}
_HEADING = re.compile("|".join(f"(?P<{key}>{pattern})" for key, pattern in _HEADINGS.items()))
MEANINGS = tuple(_HEADINGS)
_FREE_TEXT = "note", "chat", "ignore", UNKNOWN
_TWICE_OVER = "player", "score", "points", "pr", "versus"  # one heading may serve both players


class _StandIn(NamedTuple):
    """Columns that serve as others, in a table that has none of those and none of `unless`."""

    these: str
    serve_as: str
    unless: str = ""


_STAND_INS = (
    _StandIn("player", "player1"),
    _StandIn("winner versus", "winner loser", unless="player1"),
    _StandIn("winner player2", "winner loser", unless="player1 local"),
    _StandIn("local", "player1"),
    _StandIn("player", "player2"),
    _StandIn("versus", "player2"),
    _StandIn("won lost", "winner loser", unless="player1"),
    *(_StandIn(f"{key} {key}", f"{key}1 {key}2") for key in ("score", "points", "pr")),
    *(_StandIn(f"{key} {key}2", f"{key}1 {key}2") for key in ("score", "points", "pr")),
    _StandIn("scored conceded", "score1 score2"),
    _StandIn("scored versus", "score1 score2"),
    _StandIn("won lost", "score1 score2"),
    _StandIn("points1 points2", "score1 score2", unless="score"),
    _StandIn("points_winner", "score_winner"),
    _StandIn("points_loser", "score_loser"),
    _StandIn("points", "score", unless="score1"),
    _StandIn("won", "result"),
    _StandIn("week", "round"),
    _StandIn("day", "round"),
)
# Such a column may stand beside one of the usual names, so it cannot share their meaning.
_OTHER_DIVISION = re.compile("categoria|serie|staffel|reeks|række|conference|niveau|nivel|divisi.+")
_ODD_LENGTH = re.compile(r"(?i)(1?[13579]|2[135])( ?p[a-z]*\.?)?")
_MAY_BE_A_DATE = re.compile("(?i)played|timestamp|week .+|when")
_A_RESULT = rf"(?i)\d\d?|{SCORE.pattern}|[wlyn]|yes|no|won|win|lost|loss"
_PR_SOURCE = re.compile(r"\b(xg\d?\+*|gnu(bg)?|bgblitz|\d-?ply)\b")  # as in "PR A (XG)"
_PAIRING = re.compile(
    "(?i)match|pairing|players|fixture|result|paarung|begegnung|rencontre|partij|kamp"
)
_PAIRINGS = {
    ("Winner", "Loser", "Score"): re.compile(
        r"(?i)(?!.* vs?\.? )(.+?) (?:beat|bt|def|(?-i:d))\.? (\D+?),?(?: (\d.*))?"
    ),
    ("Player 1", "Player 2"): re.compile(r"(?i)(\D.*?) (?:vs?\.?|[-\u2013]) (.+)"),
}
TOTAL = re.compile(
    r"(?i)(grand |sub|.+ (?=total$))?(totals?|sum|summe|gesamt|totaal|totale|average)\b|#\D"
)
ADJUSTMENT = re.compile(
    r"(?i)bonus|penalt|deduct|adjust|handicap|extra|straf|void|cancel|counts|friendly|replay"
    r"|\bpr (points?|pts|wins|won)\b"
)
ROWS_TO_FIND_THE_HEADER = 100
_HEADINGS_SHOWN = 12
_MOST_STAGES = 40


class Block(NamedTuple):
    """One table of matches. Others may stand beside it."""

    columns: Columns
    span: slice


@lru_cache(maxsize=8192)
def meaning(heading: str) -> str:
    """Empty if it is unknown. A heading such as "R1 opponent" means what its last word does."""
    text = unaccented(heading[:40])
    word = word_key(_PR_SOURCE.sub("", text) if re.search(r"\bpr\d?\b", text) else text)
    rest = re.sub(r"^(?:round|rd|r)\d+(?=\D)", "", word)
    found = _HEADING.fullmatch(word) or _HEADING.fullmatch(rest)
    return found.lastgroup or "" if found and (len(word) > 1 or word in ("a", "b")) else ""


def names_an_opponent(heading: str) -> bool:
    """Under such a heading, each match may be listed from both sides."""
    return meaning(heading) == "versus" or bool(re.search(f"{_OPPONENT}|against", heading.lower()))


def meanings(row: Sequence[str], explained: Mapping[str, str]) -> list[str]:
    """`explained` is what the event file says of headings, by their keys."""
    return [(explained and explained.get(name_key(cell))) or meaning(cell) for cell in row]


def with_pairings_split(grid: Grid) -> Grid:
    """A column with cells such as "Ann v Bob" is several, if no other names players."""
    for at, header in enumerate(grid[:ROWS_TO_FIND_THE_HEADER]):
        if (place := _over_both_players(header, grid[at + 1 :])) is not None:
            header[place : place + 2] = "Player 1", "Player 2"
        if {"player", "player1", "loser"} & set(map(meaning, header)):
            break
        places = [n for n, heading in enumerate(header) if _PAIRING.fullmatch(heading)]
        if sum(_split_pairings(grid, at, place) for place in reversed(places)):
            break
    return grid


def _split_pairings(grid: Grid, at: int, place: int) -> bool:
    for parts, pattern in _PAIRINGS.items():
        if any(pattern.fullmatch(cell_at(row, place)) for row in grid[at + 1 : at + 4]):
            for number, row in enumerate(grid):
                cell = cell_at(row, place)
                found = pattern.fullmatch(cell) if number >= at else None
                cells = found.groups("") if found else (cell, "", "")[: len(parts)]
                is_a_heading = number >= at and _PAIRING.fullmatch(cell)
                row[place : place + 1] = parts if is_a_heading else cells
            return True
    return False


def name_the_owner(worksheet: str, grid: Grid) -> None:
    """A worksheet under one player's name may list only their opponents."""
    at = next((n for n, row in enumerate(grid[:5]) if any(map(names_an_opponent, row))), None)
    if at is None or any(worksheet in row for row in grid[at:]):
        return
    keys = [meaning(cell) for cell in grid[at]]
    if all(keys) and {"player", "player1", "winner", "local"}.isdisjoint(keys):
        for row in (row for row in grid[at:] if sum(map(bool, row)) > 1):
            row.insert(0, "Player" if row is grid[at] else worksheet)


def _over_both_players(header: Sequence[str], rows: Grid) -> int | None:
    """The place of a heading that is merged over two columns, in which the same names recur."""
    places = [n for n, cell in enumerate(header) if meaning(cell.rstrip("s")).startswith("player")]
    if len(places) != 1 or cell_at(header, (place := places[0]) + 1):
        return None
    first, second = ({cell_at(row, n) for row in rows} for n in (place, place + 1))
    return place if any(name[:1].isalpha() for name in first & second) else None


def with_scores(header: list[str], keys: Sequence[str], first: Sequence[str]) -> list[str]:
    """Where players have headings and no result has, the first row may show the scores' columns."""
    # The A of "Home, H, A, Away" is no player.
    short = (n for n, cell in enumerate(header) if re.fullmatch(r"\w|P[12]", cell))
    letters = {place for place in short if cell_at(first, place).isdigit()}
    keys = ["" if place in letters else key for place, key in enumerate(keys)]
    players = [place for place, key in enumerate(keys) if key.startswith("player")]
    if len(players) < 2 or any(re.match("score|result|points|winner|won|leg", k) for k in keys):
        return keys
    keys += [""] * (len(first) - len(keys))
    free = [place for place, key in enumerate(keys) if not key and place > players[0]]
    whole = [place for place in free if SCORE.fullmatch(cell_at(first, place))]
    halves = [place for place in free if re.fullmatch(r"\d\d?", cell_at(first, place))]
    found = whole if 2 * len(whole) == len(players) else halves
    for place in found if found is whole or len(halves) == len(players) else ():
        header += [""] * (place + 1 - len(header))
        keys[place], header[place] = "score", header[place] or column_letters(place)
    return keys[: len(header)]


def blocks(header: Sequence[str], keys: Sequence[str]) -> Iterator[Block]:
    """A block ends where its headings start again, or a gap sets off other players."""
    found: dict[str, list[int]] = {}
    start = 0
    for place, key in enumerate(keys):
        is_repeat = len(found.get(key, [])) > (key in _TWICE_OVER)
        is_repeat |= key == "player" and "player2" in found
        is_gap = bool(place and header[place] and not header[place - 1])
        more = {"player", "player1", "player2", "winner"}.intersection(keys[place:])
        has_players = more and (more != {"winner"} or "loser" in keys[place:])
        is_new = has_players and (is_repeat or is_gap)
        if is_new and (columns := _settled(found, header)):
            yield Block(columns, slice(start, place))
            # "Player, Opponent, Result, Opponent, Result" names each player only once.
            found, start = {"player1": [columns["player1"]]} if more == {"player2"} else {}, place
        if header[place]:
            found.setdefault(_key(key or UNKNOWN, header[place]), []).append(place)
    if columns := _settled(found, header):
        yield Block(columns, slice(start, None))


def _key(kind: str, heading: str) -> str:
    return f"{kind}:{heading}" if kind in _FREE_TEXT else kind


def _settled(headed: Mapping[str, list[int]], header: Sequence[str]) -> Columns:
    """The columns of one block, or none if they cannot hold a match."""
    found = {key: list(places) for key, places in headed.items()}
    for stand_in in _STAND_INS:
        these, serve_as, unless = map(str.split, stand_in)
        are_there = all(len(found.get(key, [])) >= these.count(key) for key in these)
        if are_there and not any(found.get(key) for key in {*serve_as, *unless} - set(these)):
            places = [found[key].pop(0) for key in these]
            found |= {key: [place] for key, place in zip(serve_as, places, strict=True)}
    legs = found.pop("leg", [])
    columns = {key: places[0] for key, places in found.items() if places}
    if not columns.keys() & RESULT_COLUMNS - {"winner", "loser"}:
        columns |= {f"leg{number}": place for number, place in enumerate(legs)}
    if not {"player1", "player2"} <= columns.keys() and {"winner", "loser"} <= columns.keys():
        columns["player1"], columns["player2"] = columns["winner"], columns["loser"]
    if not {"player1", "player2"} <= columns.keys() or not columns.keys() & RESULT_COLUMNS:
        return {}
    for key, places in found.items():
        if places[1:] and ":" not in key and key not in ("match", "walkover", "forfeit"):
            pair = " and ".join(excerpt(header[place]) for place in places[:2])
            raise InputError(f"the columns {pair} mean the same; rename one")
    if ("score1" in columns) != ("score2" in columns):
        has, lacks = ("score1", "score2") if "score1" in columns else ("score2", "score1")
        raise InputError(
            f"{excerpt(header[columns[has]])} is a score column for only one of the two players. "
            f"The event file can name the other, as in {setting(('columns', 'HEADING'), lacks)}"
        )
    return columns


def by_content(block: Block, header: Sequence[str], rows: Grid, told: Mapping[str, str]) -> Columns:
    """Every column of the block, as far as an empty one. Its cells may show what it holds.

    `told` is what the event file says of headings.
    """
    columns = dict(block.columns)
    if _are_totals(columns, header, rows):
        columns["points1"], columns["points2"] = columns.pop("score1"), columns.pop("score2")
    last = max(columns.values())
    for place in range(max(map(len, [header, *rows])))[block.span]:
        filled = [cell for row in rows if (cell := cell_at(row, place))]
        if place > last and not filled:
            break
        heading = cell_at(header, place) or column_letters(place)
        key = next((key for key, at in columns.items() if at == place), "")
        if not key:
            [kind] = meanings([heading], told)
            key = _key(kind if kind in _FREE_TEXT else UNKNOWN, heading)
            key += f" ({column_letters(place)})" * (key in columns)
            columns[key] = place
        is_result = key in ("score", "result") and "score1" not in columns
        if is_result and _is_split(header, rows, place):
            columns["score1"], columns["score2"] = columns.pop(key), place + 1
        elif key.startswith(UNKNOWN) and _holds_lengths(place, columns, rows):
            columns["length"] = columns.pop(key)
        elif (shown := _shown(key, heading, filled, columns)) and shown not in columns:
            columns[_key(shown, heading)] = columns.pop(key)
    return columns


def _are_totals(columns: Columns, header: Sequence[str], rows: Grid) -> bool:
    """Beside a result such as 7-2, the players' points may be those that they have so far."""
    if not {"score1", "result"} <= columns.keys():
        return False
    row = next((row for row in rows if cell_at(row, columns["result"])), [])
    score = SCORE.fullmatch(cell_at(row, columns["result"]))
    points = {cell_at(row, columns[key]) for key in ("score1", "score2")}
    is_headed = meaning(header[columns["score1"]]).startswith("points")
    return is_headed and score is not None and points != set(score.groups())


def _holds_lengths(place: int, columns: Columns, rows: Grid) -> bool:
    """Whatever its heading, a column of odd numbers that most winners reach gives the lengths."""
    stated = [row for row in rows if cell_at(row, place)]
    if "length" in columns or not all(_ODD_LENGTH.fullmatch(row[place]) for row in stated):
        return False
    places = [at for key, at in columns.items() if key.startswith(("score", "result"))]
    reached = [
        max(map(int, points)) == int(re.sub(r"\D", "", row[place]))
        for row in stated
        if (points := re.findall(r"\b\d\d?\b", " ".join(cell_at(row, at) for at in places)))
    ]
    return 2 * sum(reached) > len(reached)


def _is_split(header: Sequence[str], rows: Grid, place: int) -> bool:
    """Whether one heading stands over both players' scores."""
    pairs = [row[place : place + 2] for row in rows if cell_at(row, place)]
    numbers = sum(len(pair) == 2 and all(map(str.isdigit, pair)) for pair in pairs)
    return not cell_at(header, place + 1) and 2 * numbers > len(pairs)


def _shown(key: str, heading: str, cells: Sequence[str], columns: Columns) -> str:
    """What a column's cells show it to be, if that is not what its heading says."""
    values = set(cells)
    if key.startswith(UNKNOWN) and 1 < len(values) < _MOST_STAGES:
        keys = list(map(round_key, values))
        has_words = all(any(map(str.isalpha, value)) for value in values)
        are_named = has_words or any(each.is_final for each in keys)
        if are_named and all(each.is_understood for each in keys):
            return "round"
        if set(map(side_named, values)) >= {BracketSide.WINNERS, BracketSide.LOSERS} and has_words:
            return "bracket" if all(len(value) > 1 for value in values) else ""
        has_consolation = any(role_of(value) is Role.CONSOLATION for value in values)
        is_division = _OTHER_DIVISION.fullmatch(unaccented(heading))
        if has_consolation or is_division or all(map(names_a_stage, values)):
            return "flight"
    if key.startswith(UNKNOWN) and len(values) > 1 and all(map(SCORE.fullmatch, values)):
        return "" if columns.keys() & {"score1", "result", "leg0"} else "score"
    if key == "pr_winner" and not any(value[0].isdigit() for value in values):
        return UNKNOWN  # it names whoever had the lower PR
    is_a_day = key.startswith(UNKNOWN) and _MAY_BE_A_DATE.fullmatch(heading)
    if is_a_day and values and all(map(readings, values)):
        return "date"
    # No league gives so many points for a win, and always an odd number.
    is_spare = key == "points" or (key == "score" and "winner" in columns)
    if is_spare and values - {"1", "3"} and all(map(_ODD_LENGTH.fullmatch, values)):
        return "length"
    # League points that are not simply those of a win and a loss will be asked about.
    if key in ("points", "points1", "points2") and len(values) > 2:
        return UNKNOWN
    # "Draw" may give each match's place in the draw, or say that none was drawn.
    if key == "draw":
        is_numbers = all(map(str.isdigit, values)) and len(values) > len(cells) / 3
        if is_numbers or {value.lower() for value in values} <= {"no", "yes", "false", "true"}:
            return "ignore"
    return ""


def _draw_rounds(row: Sequence[str]) -> int:
    return sum(bool(round_key(cell).players_left) for cell in row)


def lacking(rows: Grid, explained: Mapping[str, str]) -> str:
    """What the row that is most like a header would need to be one."""

    def likeness(at: int) -> tuple[int, int]:
        known = sum(map(bool, meanings(rows[at], explained))) or _draw_rounds(rows[at])
        return known, sum(map(bool, rows[at]))

    at = max(range(len(rows)), key=likeness, default=0)
    header, below = rows[at] if rows else [], next(filter(any, rows[at + 1 : at + 3]), list[str]())
    keys, seen = meanings(header, explained), list(filter(None, header))
    if _draw_rounds(header) > 1:
        return "a drawn bracket cannot be read, so list its matches, with a row for each"
    if len(seen) == 1 and sum(map(bool, below)) < 2:
        return "there is no table, so list the matches in one, with a row for each"
    names_recur = not any(keys) and any(set(seen).intersection(row) for row in rows[at + 1 :])
    if names_recur or len(seen) == 1 or any(map(SCORE.fullmatch, seen)):
        return 'the rows start at once, so add one on top, with headings such as "Player 1"'
    players = sum(key.startswith("player") for key in keys)
    needed, key, pattern = 'the result, such as "Score" or "Winner"', "score", _A_RESULT
    if players < 2:
        needed = 'each player, such as "Player 1" and "Player 2", or "Winner" and "Loser"'
        key = "player2" if players and "player2" not in keys else "player1"
        is_named_once = "winner" in keys and below.count(cell_at(below, keys.index("winner"))) < 2
        key, pattern = "loser" if is_named_once and not players else key, r"\D+"
    unknown = (n for n, cell in enumerate(header) if cell and not keys[n])
    fitting = [header[n] for n in unknown if re.fullmatch(pattern, cell_at(below, n))]
    shown = ", ".join(map(excerpt, seen[:_HEADINGS_SHOWN])) or "nothing"
    message = f"the likeliest row has {shown}, and lacks a column for {needed}"
    if fitting:
        example = setting(("columns", fitting[0][:40]), key)
        message += f". The event file can explain a heading, as in {example}"
    return message
