"""Finds a results sheet's header row, and what each column holds."""

import re
import unicodedata
from collections.abc import Sequence
from typing import TypeAlias

from bganalyze.errors import InputError
from bganalyze.words import excerpt, word_key

# Which column holds each of: player1, player2, score1, score2, score, result, winner, loser,
# round, length, date, note and the parts of a stage's name.
ColumnPlaces: TypeAlias = dict[str, int]
STAGE_COLUMNS = ("division", "stage", "flight", "draw", "bracket", "group")

_FIRST = "(?:1|a|one|left|white|home)"
_SECOND = "(?:2|b|two|right|black|away)"
_PLAYER = "(?:player|playername|name|spieler|joueur|speler|jugador|giocatore|p|)"
_SCORE = "(?:scores?|points?|pts|punkte|s|result)"
_HEADINGS = {
    "player1": f"{_PLAYER}{_FIRST}(?:name|player)?|firstplayer",
    "player2": f"{_PLAYER}{_SECOND}(?:name|player)?|secondplayer|opponent",
    "score1": f"{_SCORE}{_PLAYER}{_FIRST}|{_PLAYER}{_FIRST}{_SCORE}|(?:player{_SCORE}|for)",
    "score2": f"{_SCORE}{_PLAYER}{_SECOND}|{_PLAYER}{_SECOND}{_SCORE}|opponents?{_SCORE}|against",
    "winner_score": f"winn(?:ers?|ing){_SCORE}|{_SCORE}winner",
    "loser_score": f"los(?:ers?|ing){_SCORE}|{_SCORE}loser",
    "player": "player|name|playername",
    "score": "(?:final|match)?(?:scores?|points|pts)",
    "result": "(?:match|final)?results?|ergebnis|r[eé]sultat|uitslag|resultado|risultato",
    "winner": "winner(?:name)?|wonby|sieger|gewinner|vainqueur|gagnant|winnaar|ganador|vincitore",
    "loser": "loser(?:name)?|verlierer|perdant|verliezer|perdedor|perdente",
    "round": "round(?:no|number)?|rd|rnd|runde|ronde",
    "week": "week(?:no|number)?|wk|matchday|spieltag",
    "division": "division|div",
    "stage": "stage|phase",
    "flight": "flight",
    "draw": "draw",
    "bracket": "bracket",
    "group": "group|pool",
    "length": "(?:match)?length(?:points)?|matchto|to|len|pointmatch",
    "date": "(?:match)?date(?:played)?|played|playedon",
    "note": "notes?|remarks?|comments?|status",
}
# A column that is itself the mark of a walkover.
_WALKOVER_HEADING = "walkover|forfeit|wo"


def _meaning(heading: str) -> str | None:
    letters = word_key(unicodedata.normalize("NFKC", heading[:40]))
    if len(letters) < 2 and letters not in ("a", "b"):
        return None
    if re.fullmatch(_WALKOVER_HEADING, letters):
        return "walkover"
    return next((key for key, pattern in _HEADINGS.items() if re.fullmatch(pattern, letters)), None)


def read_header(row: Sequence[str]) -> ColumnPlaces | None:
    """None if this row does not name two players."""
    found: dict[str, list[int]] = {}
    for index, heading in enumerate(row):
        if heading and (meaning := _meaning(heading)):
            found.setdefault(meaning, []).append(index)
    # "Player, Score, Player, Score" and "Player, Opponent" number their columns by their order.
    for plain in ("player", "score"):
        if len(found.get(plain, [])) == 2 or (plain in found and f"{plain}2" in found):
            for key, index in zip((f"{plain}1", f"{plain}2"), found.pop(plain), strict=False):
                found.setdefault(key, []).append(index)
    if (weeks := found.pop("week", None)) and "round" not in found:
        found["round"] = weeks[:1]
    has_players = {"player1", "player2"} <= found.keys()
    if not has_players and not {"winner", "loser"} <= found.keys():
        return None
    for meaning, places in found.items():
        if len(places) > 1 and meaning != "note":
            first, second = (excerpt(row[place]) for place in places[:2])
            raise InputError(f"the columns {first} and {second} mean the same; rename one")
    columns = {meaning: places[0] for meaning, places in found.items()}
    if not has_players:
        columns["player1"], columns["player2"] = columns["winner"], columns["loser"]
    if ("score1" in columns) != ("score2" in columns):
        raise InputError("there is a score column for only one of the two players")
    if not columns.keys() & {"score1", "score", "result", "winner"}:
        raise InputError("there is no Score 1 and Score 2, Score or Winner column")
    return columns
