"""Events of every format, written in every layout, give their true places or ask.

python -m tests.tournament.test_true_places 20000     # the same with many more seeds
"""

import io
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby
from random import Random

from openpyxl import Workbook

from bganalyze.app.event_settings import read_event
from tests.tournament import draws
from tests.tournament.events import read

SEEDS = 1200
NAMES = """Ann Bob Cy Di Ed Flo Gus Hal Ida Jo Kim Lou Max Ned Oli Pam Jan Dan Maria Mario Zoë Åke
Ruth Sam Tom Tim Uma Vic Wen Xia Yan Zed""".split()  # noqa: SIM905
KNOCKOUTS = "knockout", "double-knockout"


@dataclass
class Match:
    time: int  # the round, counted over the whole event
    round: str
    winner: str
    loser: str  # empty for a bye
    stage: str = ""
    how: str = "played"  # or forfeit, withdrawn, bye, fixture
    points: int = 0


@dataclass
class Part:
    """A stage as it was played. `places` are those at its end, if it puts players out."""

    format: str
    matches: list
    places: dict = field(default_factory=dict)
    lives: int = 0
    is_stopped: bool = False

    def beaten(self):
        """The players who are out. A series is lost with its last match."""
        last = {(m.time, frozenset((m.winner, m.loser))): m for m in self.matches if m.loser}
        losses = Counter(match.loser for match in last.values() if match.how != "fixture")
        return {name for name in losses if losses[name] >= self.lives}

    def true_places(self, has_byes):
        if self.lives:
            return self.places
        counted = (
            "played",
            "forfeit",
            "withdrawn",
            *["bye"] * (has_byes and self.format == "swiss"),
        )
        wins = Counter(match.winner for match in self.matches if match.how in counted)
        listed = (m for m in self.matches if has_byes or m.loser)
        return draws.by_merit({n: wins[n] for m in listed for n in (m.winner, m.loser) if n})


def part_of(format, played, names, rng, lives=0, stage="", start=0):
    """Adds the byes. Some matches are forfeited, and some players withdraw from their last ones."""
    known, matches = dict(zip(draws.names(len(names)), names, strict=True)), []
    rounds = [(name, list(rows)) for name, rows in groupby(played.rows, lambda row: row[0])]
    for time, (name, rows) in enumerate(rounds, start + 1):
        for _, winner, loser in rows:
            how = "forfeit" if rng.random() < 0.05 else "played"
            matches.append(
                Match(time, str(name), known[winner], known[loser], stage, how, rng.randrange(5))
            )
        later = [row for _, rows in rounds[time - start :] for row in rows]
        waiting = {n for row in later for n in row[1:]} if lives else set(known)
        if format not in KNOCKOUTS or (time == start + 1 and stage != "Consolation"):
            for player in sorted(waiting - {n for row in rows for n in row[1:]}):
                matches.append(Match(time, str(name), known[player], "", stage, "bye"))
    for leaver in rng.sample(names, rng.randrange(2)):
        for match in reversed([m for m in matches if leaver in (m.winner, m.loser)]):
            if match.loser != leaver:
                break
            match.how = "withdrawn"
    return Part(format, matches, {known[n]: place for n, place in played.places.items()}, lives)


def knockout(names, rng, **more):
    name_of = rng.choice((
        lambda number, left: number,
        lambda number, left: {8: "QF", 4: "Semi", 2: "Final"}.get(left, f"Last {left}"),
        lambda number, left: {4: "Halbfinale", 2: "Finale"}.get(left, f"Runde {number}"),
    ))  # fmt: skip
    play_off = "3rd place" if len(names) > 7 and not more and rng.random() < 0.2 else None
    return part_of(
        "knockout", draws.knockout(len(names), rng, name_of, play_off), names, rng, 1, **more
    )


def consolation(main, rng):
    """The losers of each round but the final drop in, and meet those who are still there."""
    rows, left, out = [], [], {}
    losers = [
        [m.loser for m in own if m.loser] for _, own in groupby(main.matches, lambda m: m.time)
    ]
    waves = losers[:-1]
    while waves or len(left) > 1:
        left += waves.pop(0) if waves else []
        rng.shuffle(left)
        rows += [(len(out) + 1, *pair) for pair in zip(left[::2], left[1::2], strict=False)]
        out[len(out)], left = left[1::2], left[::2]
    matches = [Match(main.matches[-1].time + n, str(n), *pair, "Consolation") for n, *pair in rows]
    return Part("consolation", matches, {left[0]: 1}, 1)


def play(rng):
    """The stages of an event, by name. The first gives the places."""
    format = rng.choice(
        (
            *KNOCKOUTS,
            *KNOCKOUTS,
            "swiss",
            "lives",
            "round-robin",
            "groups",
            "series",
            "consolation",
            "divisions",
        )
    )
    names = rng.sample(NAMES, rng.randint(8, 24))
    if format == "knockout":
        return {"Main": knockout(names[: rng.randint(4, 24)], rng)}
    if format == "double-knockout":
        return {"Main": part_of(format, draws.double_knockout(len(names), rng), names, rng, 2)}
    if format in ("swiss", "lives"):
        lives = rng.choice((2, 3)) if format == "lives" else 0
        return {
            "Main": part_of("swiss", draws.swiss(len(names), rng, lives or None), names, rng, lives)
        }
    if format == "round-robin":
        count, legs = rng.randint(4, 8), rng.choice((1, 1, 2))
        format = "double-" * (legs - 1) + format
        return {"Main": part_of(format, draws.round_robin(count, rng, legs), names[:count], rng)}
    if format == "groups":
        groups = {
            f"Group {letter}": part_of(
                "round-robin", draws.round_robin(4, rng), own, rng, stage=f"Group {letter}"
            )
            for letter, own in zip("AB", (names[:4], names[4:8]), strict=True)
        }
        return {"Main": knockout([*names[:2], *names[4:6]], rng, stage="Main", start=3), **groups}
    if format == "divisions":
        halves = {"Open": names[::2], "Intermediate": names[1::2]}
        return {name: knockout(own, rng, stage=name) for name, own in halves.items()}
    main = knockout(names, rng, stage="Main")
    if format == "consolation":
        return {"Main": main, "Consolation": consolation(main, rng)}
    for match in [match for match in main.matches if match.how == "played"]:
        pairs = [(match.winner, match.loser), (match.loser, match.winner)][: rng.randint(1, 2)]
        again = [
            Match(match.time, match.round, *pair, "Main", points=rng.randrange(5)) for pair in pairs
        ]
        main.matches[(at := main.matches.index(match)) : at] = again
    return {"Main": main}


def stop(part, rng):
    """In a round whose other matches are drawn, and late enough for the format to have shown."""
    last, first = (
        part.matches[-1].time,
        2 + part.lives + (part.format == KNOCKOUTS[1]) if part.lives > 1 else 2,
    )
    if first <= last:
        time = rng.randint(first, last)
        part.matches, part.is_stopped = [m for m in part.matches if m.time <= time], True
        latest = [match for match in part.matches if match.time == time and match.loser]
        unplayed = {frozenset((m.winner, m.loser)) for m in latest[rng.randrange(len(latest)) :]}
        for match in latest:
            match.how = (
                "fixture" if frozenset((match.winner, match.loser)) in unplayed else match.how
            )


def sides(match, rng, is_flipped):
    """The two names and the two scores."""
    given_up = rng.choice((("w/o", ""), ("", "ff"), ("0", "-1"), ("0", "DQ"), ("W", "forfeit")))
    scores = {"played": ("5", str(match.points)), "forfeit": given_up}.get(match.how, ("", ""))
    loser = f"{match.loser} (withdrawn)" if match.how == "withdrawn" else match.loser
    both = [(match.winner, scores[0]), (loser or rng.choice(("bye", "Bye 1", "BYE")), scores[1])]
    return both[::-1] if is_flipped else both


def two_scores(match, rng):
    (first, own), (second, other) = sides(match, rng, rng.random() < 0.5)
    return [[first, second, own, other]]


def winner_and_loser(match, rng):
    (winner, _), (loser, _) = sides(match, rng, False)
    score = {"played": f"5-{match.points}", "forfeit": "w/o", "withdrawn": "w/o"}.get(match.how, "")
    return [[winner, loser, score, "postponed" * (match.how == "fixture")]]


def both_sides(match, rng):
    played = {"played": (f"W 5-{match.points}", f"L {match.points}-5"), "fixture": ("", "")}
    won, lost = played.get(match.how, ("W ff", "L ff"))
    if not match.loser:
        return [[match.winner, "bye", ""]]
    return [[match.winner, match.loser, won], [match.loser, match.winner, lost]]


LISTS = {
    two_scores: ["Player 1", "Player 2", "Score 1", "Score 2"],
    winner_and_loser: ["Winner", "Loser", "Score", "Notes"],
    both_sides: ["Player", "Opponent", "Result"],
}


def crosstable(matches):
    cells, names = (
        defaultdict(list),
        sorted({m.winner for m in matches} | {m.loser for m in matches} - {""}),
    )
    for match in (match for match in matches if match.loser):
        for player, opponent, result in both_sides(match, None):
            cells[player, opponent] += filter(None, [result])
    return [
        ["", *names],
        *([a, *("X" if a == b else ", ".join(cells[a, b]) for b in names)] for a in names),
    ]


def write(parts, rng):
    """The sheet, whether it shows when each match was played, and whether it has the byes."""
    has_byes, when = rng.random() < 0.5, rng.choice(("round", "round", "date", "both", ""))
    matches = [m for part in parts.values() for m in part.matches if has_byes or m.loser]
    matches.sort(key=lambda match: match.time)
    layout = rng.choice(("list", "list", "markdown", "side by side", "tabs", "crosstable"))
    first = next(iter(parts.values()))
    # A crosstable cannot show that a second leg is still to come.
    fitting = ["round-robin", *["double-round-robin"] * (not first.is_stopped)]
    if layout == "crosstable" and len(parts) == 1 and first.format in fitting:
        return as_text(crosstable(matches), rng), False, False
    is_shuffled = rng.random() < 0.7
    matches = rng.sample(matches, len(matches)) if is_shuffled else matches
    cells_of, spelling = rng.choice(list(LISTS)), rng.choice(("%Y-%m-%d", "%d.%m.%Y", "%d %B %Y"))
    is_challonge = rng.random() < 0.5 and when != "date" and first.format == KNOCKOUTS[1]
    last = 1 + max((int(m.round[1:]) for m in matches if re.fullmatch(r"W\d", m.round)), default=0)
    columns = {
        "Stage": len(parts) > 1 and (lambda m: m.stage),
        "Round": when in ("round", "both")
        and (
            lambda m: (
                re.sub("^W", "", re.sub("Grand.*", str(last), m.round.replace("L", "-")))
                if is_challonge
                else m.round
            )
        ),
        "Date": when in ("date", "both")
        and (lambda m: f"{date(2026, 3, 1) + timedelta(m.time):{spelling}}"),
    }
    columns = {heading: cell for heading, cell in columns.items() if cell}

    def table(own):
        rows = [
            [*(cell(m) for cell in columns.values()), *cells]
            for m in own
            for cells in cells_of(m, rng)
        ]
        return [[*columns, *LISTS[cells_of]], *rows]

    times = sorted({match.time for match in matches})
    if layout == "tabs":
        book, data = Workbook(write_only=True), io.BytesIO()
        half = times[len(times) // 2]
        for title, is_late in (("Saturday", False), ("Sunday", True)):
            tab = book.create_sheet(title)
            for row in table([m for m in matches if (m.time >= half) == is_late]):
                tab.append(row)
        book.save(data)
        return data.getvalue(), bool(when), has_byes
    rows = table(matches)
    if layout == "side by side" and when == "round":
        blocks = [table([m for m in matches if m.time == time]) for time in times]
        blank = [""] * len(rows[0])
        rows = [
            [c for b in blocks for c in (*(b[n] if n < len(b) else blank), "")]
            for n in range(max(map(len, blocks)))
        ]
    if layout == "markdown":
        lines = [
            "| " + " | ".join(row) + " |" for row in (rows[0], [":-:"] * len(rows[0]), *rows[1:])
        ]
        return "\n".join(["# Spring Cup", "", *lines]), bool(when), has_byes
    return as_text(rows, rng), bool(when), has_byes


def as_text(rows, rng):
    separator = rng.choice(",;\t")
    lines = [separator.join(f'"{cell}"' if "," in cell else cell for cell in row) for row in rows]
    text = rng.choice(("", "Spring Cup 2026\n\n")) + rng.choice(("\n", "\r\n")).join(lines)
    return text.encode(rng.choice(("utf-8", "utf-8-sig", "cp1252", "utf-16")))


def true_lines(event, parts):
    """The lines of the advice that a director who knows the event would take."""
    for answer in (answer for question in event.questions for answer in question.answers):
        if "after_a_loss" in answer:
            continue  # these sheets name every side draw that they have
        if found := re.match(r'stages\."?(.*?)"?\.(\w+)(?:\."?(.*?)"?)? = "?([^" ]*)', answer):
            part, (key, player, value) = parts[found[1]], found.groups()[1:]
            true = {"format": part.format, "second_final": str(part.is_stopped).lower()}
            true |= {"losses": str(part.lives)} if part.format == "swiss" else {}
            if key == "places":
                yield answer.replace("?", str(part.places.get(player, 2)))
            elif value == true.get(key):
                yield answer
        elif "a player of their own" in answer or "only from that match" in answer:
            yield answer


def faults(event, parts, has_byes):
    stages = {stage.name: stage for stage in event.stages}
    if stages.keys() != parts.keys() or event.main.name != next(iter(parts)):
        yield f"the stages are {list(stages)}"
        return
    for name, part in parts.items():
        places = {each.player: each.rank for each in stages[name].standings}
        true = part.true_places(has_byes)
        if part.is_stopped and stages[name].winners:
            yield f"{name} has a winner before its end"
        if part.is_stopped and part.lives:
            # The numbers may still change, but not who is in, nor the order of those who are out.
            out = {name for name in places if places[name] > 1}
            # A player who withdrew is out at once, in the layouts that show it.
            withdrawn = {match.loser for match in part.matches if match.how == "withdrawn"}
            if not part.beaten() <= out <= part.beaten() | withdrawn:
                yield f"{name} has {out} out"
            if any(places[a] < places[b] and true[a] > true[b] for a in out for b in out):
                yield f"{name} is in the wrong order: {places}"
        elif part.format == "consolation":
            yield from [f"{name} has another winner"] * (stages[name].winners != list(true))
        elif places != true:
            yield f"{name} has the wrong places {places.items() - true.items()}"


def trial(seed):
    """Whether the sheet has rounds or dates, whether it asked, and what was wrong in the end."""
    rng = Random(seed)
    parts = play(rng)
    if len(parts) == 1 and rng.random() < 0.3:
        stop(parts["Main"], rng)
    sheet, is_timed, has_byes = write(parts, rng)
    event, lines = read([], sheet), []
    has_asked = bool(event.questions)
    while event.questions and (more := [x for x in true_lines(event, parts) if x not in lines]):
        lines += dict.fromkeys(more)
        event = read([], sheet, **vars(read_event("\n".join(lines).encode())))
    unanswered = [question.text for question in event.questions]
    return is_timed, has_asked, unanswered or list(faults(event, parts, has_byes))


def outcome(seeds):
    trials = {seed: trial(seed) for seed in seeds}
    asked = [has_asked for is_timed, has_asked, _ in trials.values() if is_timed]
    return {seed: wrong for seed, (_, _, wrong) in trials.items() if wrong}, sum(asked) / len(asked)


def test_places_are_never_wrong_and_few_sheets_ask():
    wrong, share_asking = outcome(range(SEEDS))
    assert wrong == {}
    assert share_asking < 0.05


def test_a_half_played_table_asks_whether_losses_put_a_player_out():
    assert [trial(seed) for seed in (200548, 102835, 2370)] == [(True, True, [])] * 3


if __name__ == "__main__":
    wrong, share_asking = outcome(range(SEEDS, SEEDS + int(sys.argv[1])))
    print(
        *wrong.items(),
        f"{len(wrong)} wrong; {share_asking:.1%} of those with rounds or dates ask",
        sep="\n",
    )
