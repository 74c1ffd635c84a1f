"""The titles, footers and marks that belong to no match: each is used, harmless, or asked about."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from bganalyze.names import name_key
from bganalyze.tournament.event import Event
from bganalyze.tournament.findings import Question, Ruling, ask_about, rule_on, setting, to_fill
from bganalyze.tournament.grids import Jotting, Kind
from bganalyze.tournament.headings import ADJUSTMENT
from bganalyze.tournament.labels import unaccented
from bganalyze.tournament.notes import (
    NOTHING,
    SCORE,
    WIN_POINTS,
    Says,
    is_off_topic,
    remark_in,
    tells_of_one,
)
from bganalyze.tournament.results import Result, grouped, players_in
from bganalyze.words import excerpt

_SHOWN = 10
_IN_WORDS = {"one": 1, "two": 2, "three": 3}
_PRAISE = re.compile(r"(?i)congrat|well done|\b(keeps|retains|lifts|(moves|goes) up|promoted)\b")
_CREDIT = re.compile(r"[^:]+:(,? ([A-Z]\S*|[£$€] ?\d+))+")  # such as "Arbitre : M. Perrin"
_OF_ROUNDS = re.compile(
    r"(?i)\b(?:round|week) (\d+) of (\d+)\b|\b(\d\d?)(?:-round| rounds)\b(?!.robin)"
)
_SO_FAR = re.compile(r"(?i)\b(still to play|yet to play|so far|interim|in progress)\b")
_LOSS_POINTS = re.compile(r"(?i)\b([1-9]|one)( points?| pts?)? (for a|for each|per) (loss|defeat)")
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
    jottings: Sequence[Jotting], results: Sequence[Result], event: Event, winners: set[str]
) -> Iterator[Question]:
    """One question for each piece of text that no row holds, unless it is known to be harmless."""
    if not jottings:
        return
    matches, players = grouped(results, lambda row: row.place), players_in(results)
    keys = set(map(name_key, players))
    words = {
        word: name for name in (*players, *event.disqualified) for word in re.findall(r"\w+", name)
    }
    words |= {word.upper(): name for word, name in words.items()}
    asked: Jotting | None = None
    # One word over a table is its title.
    tables = (a for a, b in pairwise(jottings) if b.cells[1:] and 0 < b.number - a.number <= 3)
    titles = {each.place for each in tables if each.text.isalpha() and each.text not in words}
    for jotting in jottings:
        rows, place = matches.get(jotting.place, []), jotting.place
        named = [words[word] for word in re.findall(r"\w+", jotting.text) if word in words]
        is_a_pair = len(keys.intersection(map(name_key, jotting.cells))) == 2
        is_a_pair &= not _NO_RESULTS.fullmatch(jotting.worksheet)
        is_a_pair |= bool(_RESULTS.search("".join(map(_shape, jotting.cells))))
        if is_a_pair and jotting.kind in (Kind.TEXT, Kind.ASIDE):
            if not (asked and goes_on(asked, jotting)):
                doubt = "this may be a match; if so, head its columns as those of the others"
                answer = rule_on(place, Ruling.VOID, "it has no results")
                yield Question(f"{place}: {doubt}", [answer])
            asked = jotting
            continue
        if _PR_POINTS.search(jotting.text) and not (event.pr_points or named):
            answers = [
                setting(["pr_points"], True),
                rule_on(place, Ruling.AS_WRITTEN, "it does not"),
            ]
            yield Question(f"{place}: this may give a point for the lower PR", answers)
            continue
        if _LOSS_POINTS.search(jotting.text):
            extra = to_fill(("extra_points", players[0]), "and so on, as well")
            yield Question(
                f"{place}: a loss may earn points", [rule_on(place, Ruling.AS_WRITTEN), extra]
            )
            continue
        is_settled = named and event.disqualified.keys() >= set(named)
        crowns = jotting.kind is not Kind.BOLD and _CROWN.match(jotting.text)
        remark = remark_in(unaccented(jotting.text))
        is_mild = not rows and (remark is None or remark.says is Says.UNKNOWN)
        is_true = winners.intersection(named[:1]) and (
            crowns or (is_mild and _PRAISE.search(jotting.text))
        )
        is_aside = place in titles or _CREDIT.fullmatch(jotting.text) or is_off_topic(jotting.text)
        if is_settled or is_true or (is_mild and is_aside and not named):
            continue
        if not (crowns and named) and _is_harmless(jotting, rows, words, keys):
            continue
        answers = [rule_on(place, Ruling.AS_WRITTEN, "it changes nothing")]
        answers += (line for row in rows for line in ask_about(row, "", Ruling.VOID).answers)
        if named and ADJUSTMENT.search(jotting.text):
            answers.append(to_fill(("extra_points", named[0]), "as well"))
        if named:
            answers.append(setting(("disqualified", named[0]), True, "and placed last"))
            own = [row for row in results if named[0] in row.players and not rows]
            answers += (rule_on(row.label, Ruling.VOID, "as well") for row in own[:_SHOWN])
            last = ((row.label, name) for row in own[-1:] for name in row.pair - {named[0], ""})
            answers += (rule_on(label, opponent, "as well") for label, opponent in last)
        elif re.search(r"(?i)\bties?\b|tie-?break", jotting.text):
            answers.append(to_fill(["tie_breaks"], "as well, to apply them"))
        elif not rows and len(jotting.text.split()) <= 4:
            stage = "stages", jotting.text.rstrip(":"), "main"
            answers.append(setting(stage, False, "it is the title of a stage"))
        doubt = f"the {jotting.kind.value} {excerpt(jotting.text)} may change a result"
        yield Question(f"{place}: {doubt}; if it does, mend that match's row", answers)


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
