"""The names of rounds and stages, however they are spelled, and what each name implies."""

import re
import unicodedata
from collections.abc import Iterable
from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from bganalyze.formats.dates import is_a_month, readings


class BracketSide(IntEnum):
    """The part of a double knockout. Every other format has only the first."""

    WINNERS = 0
    LOSERS = 1
    GRAND_FINAL = 2


class Naming(IntEnum):
    PRELIMINARY = 0
    NUMBERED = 1
    UNKNOWN = 2
    PLAYERS_LEFT = 3  # Last 16, quarter-final and so on
    NONE = 4


class Round(NamedTuple):
    """Equal for two spellings of one round, and ordered as the rounds are played."""

    side: BracketSide
    naming: Naming
    order: int = 0
    word: str = ""
    for_place: int = 0  # of a play-off

    @property
    def players_left(self) -> int:
        return -self.order if self.naming is Naming.PLAYERS_LEFT and not self.for_place else 0

    @property
    def places_at_stake(self) -> int:
        """Two in a play-off for third place, and four in one for fifth to eighth."""
        return -self.order - 1 if self.for_place else 0

    @property
    def is_understood(self) -> bool:
        return self.naming not in (Naming.UNKNOWN, Naming.NONE)

    @property
    def is_final(self) -> bool:
        return self.players_left == 2 and self.side is not BracketSide.LOSERS


class Role(Enum):
    MAIN = auto()
    GROUP = auto()
    QUALIFYING = auto()
    CONSOLATION = auto()


NO_ROUND = Round(BracketSide.GRAND_FINAL, Naming.NONE)

# The patterns see a name in lower case, with no accents, spaces or punctuation but the slash.
_ROUND = (
    "(?:round|rnd|rd|r|runde|ronde|ronda|rodada|turno|tour|tur|week|wk|woche|semaine|"
    "(?:match)?day|spieltag|session|runda|omgang|kolejka|jornada|giornata|journee|speeldag|semana"
    "|uge|speelronde|(?:club)?night|(?:spiel)?abend|soiree|avond|aften)"
)
_FINAL = "(?:final(?:e|es|s|en|i|issima)?)"
_OF_FINAL = f"(?:(?:de|di|of)?{_FINAL})?"
_PLAYERS_LEFT = {
    f"(?:sechzehntel|seiziemes?|sedicesimi|dieciseisavos){_OF_FINAL}": 32,
    f"(?:eighths?|ottendedels|achtel|achtste|huitiemes?|ottavi|octavos|oitavas){_OF_FINAL}": 16,
    f"(?:quarters?|qtrs?|quarts?|viertel|kwart|kvart|quarti|cuartos|quartas|ceyrek){_OF_FINAL}": 8,
    "qfs?|vf|kf": 8,
    f"(?:semis?|demis?|halb|halve|half|halv|meias?|yari){_OF_FINAL}|sfs?|hf": 4,
    f"(?:the|championship)?{_FINAL}|f|endspiel|championship|gold(?:medal)?": 2,
}
_ORDINAL = "(?:st|nd|rd|th|e|er|eme|ere|re|o|a|de|ste)"
_WORDS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ONE_OF_A_ROUND = (
    rf"(?:\d{_ORDINAL}|first|second|third)?(?:round|match|game|leg|g|m)?"
    r"(?:\d(?:of\d|/[35])?|[a-d])?"
)
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLACE = "(?:place|platz|plaats|posto|puesto|lugar|plads(?:en)?)"
_PLAY_OFF = f"(?:playoff|po|match|game|{_FINAL})"
_BRONZE = (
    f"tercer(?:ycuarto)?{_PLACE}|troisieme{_PLACE}|derde{_PLACE}|bronzekamp"
    f"|bronze(?:medal)?{_PLAY_OFF}?|(?:small|little|petite|kleine?s?|troost){_FINAL}"
    f"|3{_ORDINAL}?/?4{_ORDINAL}{_PLAY_OFF}?|3/4{_PLACE}?{_PLAY_OFF}?|3rd{_PLAY_OFF}|3p"
)
_GRAND_FINAL = f"(?:grande?{_FINAL}|gf|super{_FINAL})"
_RESET = f"(?:{_GRAND_FINAL}|{_FINAL}|bracket)?(?:reset|replay|ifnecessary)(?:match)?"
_SIDES = {
    BracketSide.WINNERS: "(?:winners?|upper|undefeated|gewinner|sieger|gagnants|ganadores|vincenti"
    "|winnaars|aside|wb|ub|w)(?:bracket|side|seite)?",
    BracketSide.LOSERS: "(?:losers?|lower|fighters?|verlierer|perdants|perdedores|perdenti"
    "|verliezers|bside|lb|l)(?:bracket|side|seite)?",
}
_PLAIN_FINAL = re.compile(rf"{_FINAL}\d?|f|championship")
DECIDER = re.compile(
    r"(?:tiebreak(?:er|s)?|tb|decider|stechen|sarspel|omspil|desempate|spareggio|(playoff|barrage))(?:match)?(?:\d|for(?:1st"
    r"|first)(?:place)?)?"
)
# These see the name as it was written.
ROUND_TITLE = re.compile(
    r"(?i)(round|runde|ronde|week) (\d+\b|of \d+|\w+$)|(semi|quarter)?[- ]?finals?(?= *($|[-(:,]))"
)
_RANGE = re.compile(r"(\d\d?)(?:st|nd|rd|th|e|\.)? ?(?:[-\u2013]|to|(?<=\D)/) ?(\d\d?)(?:th|e)?")
_LENGTH = re.compile(
    r"(?i)(?<=\S) ?[-,( ] ?(?:to \d\d?|b(?:est of |o)\d|\d\d?[- ]?(?:pts?\.?|points?))\)?$"
)
_NEGATIVE = re.compile(r"(?i)(?:\w+ |r)?[-\u2013\u2212](\d{1,3})(?:\.0)?")  # as Challonge has them
_LEAST_BARE_DRAW = 16  # R16 is the last 16, but R8 is more often the eighth round

# These see a name in lower case, with no accents.
_ROLES = {
    Role.CONSOLATION: (
        r"(?:progressive |first |second |1st |2nd )?(?:consol\w*|conso?|tro?ost\w*)|lc|plate|bowl"
        r"|shield|wooden spoon"
        r"|(?:last|second|2nd|third|3rd|zweite|letzte|seconde|deuxieme|derniere)[- ]?chance"
        r"|repechage|repesca\w*|ripescaggio|recupero|hoffnungs\w+|herkansing\w*|side event"
        r"|trøst\w*|verliezersronde|pocieszeni\w+"
        r"|back[- ]?draw|losers'? (?:cup|plate|tournament)|b[- ](?:draw|flight|event|turnier)"
    ),
    Role.MAIN: (
        r"main(?: (?:draw|flight|event|bracket))?|championship|knock[- ]?outs?|ko|play[- ]?offs"
        r"|ho(?:ofd|ved)\w+|haupt\w+|slutspil|principale?|endrunde"
        r"|finals? (?:stage|phase|draw)|finals"
    ),
    Role.GROUP: (
        r"(?:group[e]?|grp|grupp[eo]|grupo|groep|girone|pool|poule|pulje)"
        r"(?: stage|s| ?(?:[a-z]|\d+))?"
    ),
    Role.QUALIFYING: r"swiss|quali\w*|round[- ]robin|league",
}
_DIVISION = "(?:division|divisie|div|[a-z]*liga|ligue|league|class|klasse|serie|tier)"
_SIDE_EVENT = re.compile(
    r"\b(?:speed(?:gammon)?|blitz|jackpots?|doubles|dmp|warm[- ]?up|side|satellite|juniors?"
    r"|seniors?|ladies|women\S*|one[- ]pointer|promotion|relegation|a(?:uf|b)stieg\w*)\b"
)
_LOWER_DIVISION = re.compile(
    r"\b(?:advanced|intermediates?|novices?|beginners?|amateurs?|anfanger"
    rf"|{_DIVISION}\.? ?(?:[2-9b-f]|ii+|two|three)|(?:second|third|2nd|3rd|[2-9]\.) {_DIVISION})\b"
)
_TOP_DIVISION = re.compile(rf"(?:open|masters?|experts?|premier|{_DIVISION} \w+|\w+ {_DIVISION})")
_DAY = re.compile(
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|\w+s?tag|mittwoch|\w+dag"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|sabado|domingo|sabato|domenica|viernes"
    r"|morning|afternoon|evening|night|am|pm|day|tag|jour|month|part|page|sheet|tabelle|feuil|blad"
    r"|spring|summer|autumn|fall|winter"
    r"|(?:hin|ruck)runde|aller|retour|leg|half|first|second"
    r"|st|nd|rd|th|uhr|ark|hoja"
)
_SHORT_NAMES = {"cons": "Consolation", "conso": "Consolation", "lc": "Last chance"}
_PUNCTUATION = " -\u2013:,./_()"


def unaccented(text: str) -> str:
    """In lower case too."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def letters(name: str) -> str:
    bare = unicodedata.normalize("NFKD", name[:80].casefold()).replace("\u2044", "/")
    return re.sub(r"[^\w/]|_", "", re.sub(r"\.0+$", "", bare))


@lru_cache(maxsize=4096)
def round_key(name: str) -> Round:
    if play_off := _for_places(name[:80].lower()):
        return play_off
    if negative := _NEGATIVE.fullmatch(name):
        return Round(BracketSide.LOSERS, Naming.NUMBERED, int(negative[1]))
    word = letters(_LENGTH.sub("", name[:80]))
    if not word:
        return NO_ROUND
    if re.fullmatch(f"{_RESET}|{_GRAND_FINAL}(?:match|game)?2", word):
        return Round(BracketSide.GRAND_FINAL, Naming.PLAYERS_LEFT, -2, "reset")
    if re.fullmatch(f"{_GRAND_FINAL}(?:(?:match|game)?1)?", word):
        return Round(BracketSide.GRAND_FINAL, Naming.PLAYERS_LEFT, -2)
    if left := re.fullmatch("l(32|64|128)", word):  # no losers' bracket has so many rounds
        return _last(int(left[1]))
    if plain := _plain_round(word):
        return plain
    for side, pattern in _SIDES.items():
        if (prefix := re.match(pattern, word)) and (rest := _plain_round(word[prefix.end() :])):
            # A plain "Final" may follow that of the winners' bracket.
            return rest._replace(side=side, word="bracket" if rest.is_final else "")
    return Round(BracketSide.WINNERS, Naming.UNKNOWN, word=word)


def side_named(name: str) -> BracketSide | None:
    """The side that a heading such as "Losers' bracket" stands for."""
    word = letters(name)
    sides = (side for side, pattern in _SIDES.items() if re.fullmatch(pattern, word))
    return next(sides, None)


def _last(players: int) -> Round:
    return Round(BracketSide.WINNERS, Naming.PLAYERS_LEFT, -players)


def _is_draw_size(number: int) -> bool:
    return number > 1 and number.bit_count() == 1


def _play_off(place: int, at_stake: int = 2) -> Round:
    """It comes just before the round that has as many players."""
    return Round(BracketSide.WINNERS, Naming.PLAYERS_LEFT, -at_stake - 1, for_place=place)


def _for_places(name: str) -> Round | None:
    """A round such as "5th-8th", whose places are those that a knockout's losers share."""
    if not (found := _RANGE.search(name)):
        return None
    best, at_stake = int(found[1]), int(found[2]) - int(found[1]) + 1
    is_shared = best > 1 and _is_draw_size(at_stake) and (best - 1) % at_stake == 0
    words = f"(?:{_PLACE}s?|{_PLAY_OFF}s?|for|semis?|sf)*"
    is_plain = re.fullmatch(words, letters(name.replace(found[0], "")))
    return _play_off(best, at_stake) if is_shared and is_plain else None


def _plain_round(word: str) -> Round | None:
    if place := _play_off_place(word):
        return _last(2) if place == 1 else _play_off(place)
    if left := re.fullmatch(r"(?:last|top|roundof|ro|letzte|final(?=16|32|8|4))(\d{1,6})", word):
        return _last(int(left[1]))
    if share := re.fullmatch(rf"1/(\d{{1,4}}){_ORDINAL}?{_OF_FINAL}", word):
        return _last(2 * int(share[1]))
    if share := re.fullmatch(f"(8|16|32|64)(?:e?m?es{_OF_FINAL}|(?:e|eme)(?:de)?{_FINAL})", word):
        return _last(2 * int(share[1]))  # the French "8èmes de finale"
    for pattern, players in _PLAYERS_LEFT.items():
        if re.fullmatch(f"(?:{pattern}){_ONE_OF_A_ROUND}", word):
            return _last(players)
    if re.fullmatch(f"{_ROUND}?(?:prelim[a-z]*|playin|pre(?:via)?|vor|voor){_ROUND}?", word):
        return Round(BracketSide.WINNERS, Naming.PRELIMINARY)
    if found := re.fullmatch(rf"({_ROUND})?(\d{{1,6}}){_ORDINAL}?{_ROUND}?", word):
        number = int(found[2])
        if found[1] == "r" and number >= _LEAST_BARE_DRAW and _is_draw_size(number):
            return _last(number)
        return Round(BracketSide.WINNERS, Naming.NUMBERED, number)
    spelled = re.sub("^round|round$", "", word)
    for words in (_WORDS, _CARDINALS):
        if spelled in words:
            return Round(BracketSide.WINNERS, Naming.NUMBERED, words.index(spelled) + 1)
    return None


def _play_off_place(word: str) -> int:
    if re.fullmatch(_BRONZE, word):
        return 3
    for number, ordinal in enumerate(_WORDS, 1):
        word = word.replace(ordinal, f"{number}th")
    place = rf"(\d\d?){_ORDINAL}?(?:(?:/|and|y|et|en)?\d\d?{_ORDINAL}?)?"
    lead = f"(?:{_PLAY_OFF}|spiel|kamp|wedstrijd)?(?:for|um|om|pourla)?"
    found = re.fullmatch(f"{lead}(?:{place}{_PLACE}s?|{_PLACE}{place}){_PLAY_OFF}?", word)
    number = int(found[1] or found[2]) if found else 0
    return {12: 1, 34: 3}.get(number, number)  # "3-4 place" has lost its hyphen


def round_keys(names: Iterable[str]) -> dict[str, Round]:
    """The rounds of one stage. Only the others show whether R8 is the last 8 or the eighth."""
    keys = {name: round_key(name) for name in set(names)}
    losers = {name for name, key in keys.items() if key.side is BracketSide.LOSERS}
    if all(re.fullmatch("l(4|8|16)", letters(name)) for name in losers):
        keys |= {name: _last(keys[name].order) for name in losers}
    numbers = {key.order for key in keys.values() if key.naming is Naming.NUMBERED}
    counts_down = len(keys) > 1 and all(map(_is_draw_size, numbers)) and numbers != {2}
    has_losers = any(key.side is BracketSide.LOSERS for key in keys.values())
    has_grand_final = round_key("grand final") in keys.values()
    for name, key in keys.items():
        if key.naming is Naming.NUMBERED and counts_down and not has_losers:
            keys[name] = _last(key.order)
        elif key.players_left >= _LEAST_BARE_DRAW and key.players_left - 1 in numbers:
            keys[name] = key._replace(naming=Naming.NUMBERED, order=key.players_left)
        elif has_losers and not has_grand_final and _PLAIN_FINAL.fullmatch(letters(name)):
            keys[name] = round_key("reset" if name.endswith("2") else "grand final")
    return keys


def play_offs_of(stage: str) -> str:
    """The name of the knockout in which a table ends."""
    return f"{stage} play-offs"


def name_for(players_left: int) -> str:
    names = {2: "Final", 4: "Semi-final", 8: "Quarter-final"}
    return names.get(players_left, f"Last {players_left}")


@lru_cache(maxsize=4096)
def role_of(stage: str) -> Role | None:
    words = unaccented(stage).replace("_", " ")
    roles = (role for role, name in _ROLES.items() if re.search(rf"\b(?:{name})\b", words))
    return next(roles, None)


def is_side_event(stage: str) -> bool:
    return bool(_SIDE_EVENT.search(unaccented(stage).replace("_", " ")))


def is_lesser(stage: str) -> bool:
    """A side event or a lower division."""
    return is_side_event(stage) or bool(_LOWER_DIVISION.search(unaccented(stage).replace("_", " ")))


def names_the_event(stage: str) -> bool:
    """The main draw, or a top division such as the Open."""
    return role_of(stage) is Role.MAIN or bool(_TOP_DIVISION.fullmatch(unaccented(stage)))


def names_a_stage(title: str) -> bool:
    return bool(role_of(title) or is_lesser(title) or names_the_event(title))


def names_a_time(title: str) -> bool:
    """Such as "Saturday", "Day 2" or "März 2026", which say only when matches were played."""
    words = re.findall(r"[^\W\d_]+", unaccented(title))
    is_calendar = all(_DAY.fullmatch(word) or is_a_month(word) for word in words)
    return not names_a_stage(title) and (is_calendar or bool(readings(title)))


@lru_cache(maxsize=4096)
def stage_key(stage: str) -> str:
    """Equal for "Main", "main draw" and the folder "2-main", but "1. Liga" is not "2. Liga"."""
    name = re.sub(r"^\d+[-_. ]+(?=\D)", "", stage)
    is_ordinal = re.match(r"\d+\. ", stage) and role_of(name) in (None, Role.GROUP)
    if is_ordinal or re.fullmatch(_DIVISION, name.lower()):
        name = stage
    word = letters(_SHORT_NAMES.get(letters(stage), name))
    return re.sub("(?<=.)(?:draw|flight|stage)$", "", word)


@lru_cache(maxsize=4096)
def _split(label: str) -> tuple[str, str]:
    """The stage and the round in one label. A label that starts with no stage is all round."""
    if not label or round_key(label).is_understood:
        return "", label
    for pattern in _ROLES.values():
        if found := re.match(rf"(?:{pattern})(?![^\W_])", unaccented(label)):
            name, rest = label[: found.end()], label[found.end() :].strip(_PUNCTUATION)
            if not rest or round_key(rest).is_understood or DECIDER.fullmatch(letters(rest)):
                return _SHORT_NAMES.get(name.lower(), name), rest
    return "", label


@lru_cache(maxsize=4096)
def stage_and_round(headings: tuple[str, ...], round_name: str) -> tuple[str, str]:
    """Headings come from worksheets, folders and stage columns, and may really name a round."""
    parts: dict[str, str] = {}
    named, round_name = _split(round_name)
    for heading in filter(None, headings):
        (stage, rest), key = _split(heading), round_key(round_name)
        if (side := side_named(heading)) is not None and len(heading) > 1:
            is_plain_final = key.is_final and letters(round_name)[0] != "w"
            is_last = key.side is BracketSide.GRAND_FINAL and key != NO_ROUND
            if is_last or letters(round_name) == "championship":
                continue  # it only stands below that side's title
            if side is not key.side or not round_name[:1].isalpha() or is_plain_final:
                round_name = f"{heading} {round_name}".strip()
        elif round_key(rest).is_understood and not (round_name and _may_be_a_stage(rest, key)):
            says_more = round_key(rest).players_left and not (key.players_left or key.for_place)
            round_name = rest if says_more or not round_name else round_name
            parts.setdefault(stage_key(stage), stage)
        else:
            parts.setdefault(stage_key(heading), heading)
    names = [name for name in parts.values() if name] or [named]
    if role_of(named) in (Role.GROUP, Role.CONSOLATION) and not any(map(role_of, names)):
        names.append(named)  # as in the round "Group A" of the division "Open"
    # "Groups" adds nothing to "Group A".
    if len(names) > 1 and role_of(names[0]) is role_of(names[1]) is Role.GROUP:
        del names[0]
    return " ".join(names), round_name


def _may_be_a_stage(heading: str, own_round: Round) -> bool:
    """Beside a round, "Championship" names a stage, and so does "Places 5-8" with its own final."""
    has_its_own_draw = round_key(heading).places_at_stake > 2 and own_round.players_left
    return letters(heading) == "championship" or bool(has_its_own_draw)
