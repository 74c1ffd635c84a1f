"""The titles, footers and marks that belong to no match: each is used, harmless, or asked about."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from bganalyze.names import name_key
from bganalyze.tournament.event import Event
from bganalyze.tournament.findings import Question, Ruling, ask_about, rule_on, setting, to_fill
from bganalyze.tournament.grids import Jotting, Kind
from bganalyze.tournament.labels import round_key, unaccented
from bganalyze.tournament.notes import (
    LONGEST_NOTE,
    NOTHING,
    SCORE,
    WIN_POINTS,
    Remark,
    Says,
    remark_in,
    tells_of_one,
)
from bganalyze.tournament.results import Result, grouped, players_in
from bganalyze.tournament.stage import Stage
from bganalyze.tournament.topics import Topic, topic_of
from bganalyze.words import excerpt

_SHOWN = 10
_IN_WORDS = {"one": 1, "two": 2, "three": 3}
_PRAISE = re.compile(r"(?i)congrat|well done|\b(keeps|retains|lifts|(moves|goes) up|promoted)\b")
_ADDRESSED = re.compile(  # a player who is only thanked, or is to be written to
    r"\b(?i:e-?mail|text|send|pay|ring|contact|thanks?|luck|welcome)( [a-z£$€\d]+){0,3},? [A-Z]\w+"
)
_CREDIT = re.compile(r"[^:]+:(,? ([A-Z]\S*|[£$€] ?\d+))+")  # such as "Arbitre : M. Perrin"
_OF_ROUNDS = re.compile(
    r"(?i)\b(?:round|week) (\d+) of (\d+)\b|\b(\d\d?)(?:-round| rounds)\b(?!.robin)"
)
_A_ROUND = re.compile(r"(?i)\b(?:(?:round|week) \d+|(?:semi|quarter)?-?final)")
_SO_FAR = re.compile(r"(?i)\b(still to play|yet to play|so far|interim|in progress)\b")
_CROWN = re.compile(
    r"(?i)\W*(\w+ )?(winners?|champion|\w*sieger|vainqueur|winnaar|vinder|ganador|campe[oó]n|1st)\b"
)
_PR_POINTS = re.compile(
    r"(?i)\bpr points?\b|\b(point|pt)s? for (the )?(lower|lowest|better|best )? ?pr\b"
)
_RESULTS = re.compile("WS+S|WWS|WSW|WNNW")  # the shapes of a row of results
# A worksheet of this name may speak of players, and set two side by side, and hold no results.
_NO_RESULTS = re.compile(
    r"(?i)(player|entr|seed|prize|bracket|draw|group|standing|teilnehmer|spieler|setzliste"
    r"|payout|contact|member|preis|honou?r|past ?winner|history)\w*"
)


def win_points_in(jottings: Sequence[Jotting]) -> int | None:
    stated = [n for each in jottings for n in WIN_POINTS.findall(each.text.lower())]
    return int(_IN_WORDS.get(stated[0], stated[0])) if stated else None


def promises_more(jottings: Sequence[Jotting], rows: Sequence[Result]) -> bool:
    """Such as "after round 3 of 5". A title may be older than the rows below it."""
    played = len({(row.key, row.session) for row in rows if row.round}) if jottings else 0
    counts = (count for each in jottings for count in _OF_ROUNDS.findall(each.text))
    is_short = any(
        0 < (played or int(done or 0)) < int(of or planned) for done, of, planned in counts
    )
    return is_short or any(_SO_FAR.search(each.text) for each in jottings)


def goes_on(earlier: Jotting, later: Jotting) -> bool:
    is_next = later.number == earlier.number + 1 and len(later.cells) > 1
    is_unread = bool(later.worksheet) and later.kind is Kind.ASIDE
    is_alike = (later.worksheet, later.kind) == (earlier.worksheet, earlier.kind)
    return is_alike and (is_next or is_unread)


def about_jottings(
    jottings: Sequence[Jotting], results: Sequence[Result], event: Event, stages: Sequence[Stage]
) -> Iterator[Question]:
    """One question for each piece of text that no row holds, unless it is known to be harmless."""
    if not (jottings and stages):
        return
    matches, players = grouped(results, lambda row: row.place), players_in(results)
    keys, winners = set(map(name_key, players)), {n for stage in stages for n in stage.winners}
    words = {
        word: name for name in (*players, *event.disqualified) for word in re.findall(r"\w+", name)
    }
    words |= {word.upper(): name for word, name in words.items()}
    live = {Topic.RESULTS, *[Topic.MORE_PLAY] * bool(winners), *[Topic.TIES] * _has_ties(stages)}
    live |= set() if any(stage.lives for stage in stages) or not winners else {Topic.A_DRAW}
    # One word over a table is its title.
    tops = (a for a, b in pairwise(jottings) if b.cells[1:] and 0 < b.number - a.number <= 3)
    titles = {each.place for each in tops if each.text.isalpha() and each.text not in words}
    asked: Jotting | None = None
    for jotting in jottings:
        rows, place = matches.get(jotting.place, []), jotting.place
        named = [*{words[w]: None for w in re.findall(r"\w+", jotting.text) if w in words}]
        if _may_be_a_match(jotting, keys):
            if not (asked and goes_on(asked, jotting)):
                doubt = "this may be a match; if so, head its columns as those of the others"
                answer = rule_on(place, Ruling.VOID, "it has no results")
                yield Question(f"{place}: {doubt}", [answer])
            asked = jotting
        elif _PR_POINTS.search(jotting.text) and not named:
            answers = setting(["pr_points"], True), rule_on(place, Ruling.AS_WRITTEN, "it does not")
            if not event.pr_points:
                yield Question(f"{place}: this may give a point for the lower PR", list(answers))
        elif place not in titles and not _is_carried_out(jotting, named, event):
            matters = _matters(jotting, named, winners, live, bool(rows))
            if matters or (matters is None and not _is_harmless(jotting, rows, words, keys)):
                text = f"the {jotting.kind.value} {excerpt(jotting.text, LONGEST_NOTE)}"
                how = "If so, mend or add rows, or use these lines. The first closes the question"
                yield Question(
                    f"{place}: {text} may change a result. {how}",
                    list(_ways_to_follow(jotting, rows, named, stages)),
                )


def _is_carried_out(note: Jotting, named: Sequence[str], event: Event) -> bool:
    """The event file has ruled on its players, and the note does not also void their matches."""
    are_ruled_on = bool(named) and event.disqualified.keys() >= set(named)
    return are_ruled_on and remark_in(unaccented(note.text)) != Remark(Says.IN_DOUBT)


def _has_ties(stages: Sequence[Stage]) -> bool:
    tables = (stage.standings for stage in stages if not (stage.lives or stage.terms.tie_breaks))
    return any(len({each.rank for each in table}) < len(table) for table in tables)


def _may_be_a_match(jotting: Jotting, players: set[str]) -> bool:
    is_a_pair = len(players.intersection(map(name_key, jotting.cells))) == 2
    is_a_pair &= not _NO_RESULTS.fullmatch(jotting.worksheet)
    is_a_pair |= bool(_RESULTS.search("".join(map(_shape, jotting.cells))))
    return is_a_pair and jotting.kind in (Kind.TEXT, Kind.ASIDE)


def _matters(
    note: Jotting, named: Sequence[str], winners: set[str], live: set[Topic], is_on_a_match: bool
) -> bool | None:
    """By what it is about, or None if that does not tell. `live` topics could change this event."""
    text, remark = note.text, remark_in(unaccented(note.text))
    is_mild = not is_on_a_match and (remark is None or remark.says is Says.UNKNOWN)
    crowns = named and note.kind is not Kind.BOLD and _CROWN.match(text)
    if winners.intersection(named[:1]) and (crowns or (is_mild and _PRAISE.search(text))):
        return False
    # The cells of some other table are no sentences.
    cells = [cell for cell in note.cells if len(note.cells) == 1 or len(cell.split()) > 3]
    topics = {topic_of(each) for cell in cells for each in re.split(r"[.!;] (?=[A-Z])", cell)}
    if crowns or (topics & live and not _NO_RESULTS.fullmatch(note.worksheet)):
        return True
    rest = _ADDRESSED.sub("", text)
    is_named = any(word in rest or word.upper() in rest for name in named for word in name.split())
    is_chat = rest != text or _CREDIT.fullmatch(text) or topic_of(text) is not Topic.UNKNOWN
    return False if is_mild and is_chat and not is_named else None


def _ways_to_follow(
    note: Jotting, rows: Sequence[Result], named: Sequence[str], stages: Sequence[Stage]
) -> Iterator[str]:
    """The lines that could carry out a note. None takes a side, as the note is not understood."""
    yield rule_on(note.place, Ruling.AS_WRITTEN, "it changes nothing, or it has been dealt with")
    if note.worksheet and note.kind is Kind.ASIDE:
        yield rule_on(note.place, Ruling.VOID, "in place of the first, for all that follows too")
    elif not (named or rows) and len(note.text.split()) <= 4:
        yield setting(("stages", note.text.rstrip(":"), "main"), False, "it is a stage's title")
    stage = next((each for each in stages if each.players.intersection(named)), stages[0])
    if not (named or rows or stage.lives):
        yield rule_on(note.place, Ruling.UNFINISHED, "in place of the first, if play goes on")
        yield to_fill(["tie_breaks"], 'such as ["head-to-head"]')
    for name in named[:2] or stage.leaders[: not rows]:
        more = "" if named else "and so on"
        yield from [to_fill(("extra_points", name), more)] * (not stage.lives)
        yield to_fill(("stages", stage.name, "places", name), more)
        yield from [setting(("disqualified", name), True, "and placed last")] * bool(named)
    matches = rows or _matches_meant(note.text, named, stage)[-_SHOWN:]
    for match in matches:
        if len(matches) > 2:
            yield rule_on(match.label, Ruling.VOID, "or name its winner")
        else:
            yield from ask_about(match, "", Ruling.VOID, Ruling.UNFINISHED).answers


def _matches_meant(text: str, named: Sequence[str], stage: Stage) -> list[Result]:
    """Those of the players and the rounds that a note names."""
    rounds = {round_key(found[0]) for found in _A_ROUND.finditer(text)}
    numbers = set(re.findall(r"(?i)(?:round|week) (\d+)", text))
    matches = [each for each in (*stage.results, *stage.fixtures) if each.row and not each.is_bye]
    own = [each for each in matches if each.pair <= set(named)]
    own = own or [each for each in matches if each.pair.intersection(named)]
    then = [each for each in own or matches if each.key in rounds or each.round in numbers]
    return then or own


def _shape(cell: str) -> str:
    """S for a score, N for a small number, and W for words."""
    if SCORE.fullmatch(cell):
        return "S"
    return "N" if re.fullmatch(r"\d\d?", cell) else "W" * any(map(str.isalpha, cell))


def _is_harmless(
    jotting: Jotting, rows: Sequence[Result], words: Collection[str], players: set[str]
) -> bool:
    """`rows` are the matches in its row, `words` those of all names, and `players` their keys."""
    if jotting.kind is Kind.STRUCK:  # a loser's name may be crossed off
        return not rows or {name for row in rows for name in row.losers} >= set(jotting.cells)
    if jotting.kind is Kind.BOLD:  # it marks a winner, or else a whole row
        is_a_match = len(rows) == 1 and not rows[0].is_in_crosstable
        return not is_a_match or jotting.cells != [*rows[0].losers]
    if rows and jotting.kind is Kind.TEXT and SCORE.fullmatch(jotting.cells[0]):
        return False  # it is more of that row's result, and not a table beside it
    texts = [cell for cell in jotting.cells if name_key(cell) not in players]
    is_beside_a_name = len(texts) < len(jotting.cells)
    wordy = [text for text in texts if any(map(str.isalpha, text))]
    is_among_results = jotting.kind is Kind.TEXT or bool(rows)
    for text in texts:
        note = unaccented(re.sub(r"\w+", lambda word: "@0" if word[0] in words else word[0], text))
        note = re.sub(r"@0(?:\W@0)+", "@0", note)
        has_a_name = "@0" in note or is_beside_a_name
        if text.lower() in NOTHING or not (remark := remark_in(note)):
            continue
        if remark.says is Says.UNKNOWN:
            # A word or two among other cells belong to some other table.
            is_a_note = len(text.split()) > 2 or (len(wordy) <= 1 and not is_beside_a_name)
            is_serious = is_among_results and is_a_note and "=" not in text
            is_serious |= tells_of_one(note) and not _NO_RESULTS.fullmatch(jotting.worksheet)
        else:
            is_a_key = "=" in text and remark.says is not Says.IN_DOUBT  # such as "w/o = walkover"
            is_serious = has_a_name or (is_among_results and not is_a_key)
        if is_serious and (rows or remark.says is not Says.ADJOURNED):
            return False
    return True
