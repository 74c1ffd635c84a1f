"""What the rows of a scored stage leave open: its format, its order, and who was put out.

Only a doubt that could change the places is asked about.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, pairwise

from bganalyze.tournament.checks import claim_of
from bganalyze.tournament.divide import side_draw_in
from bganalyze.tournament.draw import Draw, knockout
from bganalyze.tournament.event import Event, StageFormat, TieBreak
from bganalyze.tournament.findings import (
    Code,
    Findings,
    Question,
    Ruling,
    rule_on,
    setting,
    to_fill,
)
from bganalyze.tournament.labels import DECIDER, Naming, Role, letters, role_of
from bganalyze.tournament.order import DrawRules
from bganalyze.tournament.results import Result, grouped, places_of, players_in, wins_in
from bganalyze.tournament.shapes import MOST_LIVES, ROUND_ROBIN_SHARE, swiss
from bganalyze.tournament.stage import Stage
from bganalyze.words import count_of, excerpt

_FIRST_LEG = re.compile(r"(?i)\b(match|game|leg|[gm]) ?1\b|\b(first|1st) (match|leg)|\b1/[35]")
_TABLES = [format for format in StageFormat if not format.is_knockout]
_SMALL_ODD_FIELDS = 5, 7  # whose first rounds have byes, in a table as in a draw
_SMALL_FIELD = 12
_MOST_WINS_IN_A_SERIES = 3
_MOST_PLACES_ASKED = 64


def check_stage(stage: Stage, event: Event, found: Findings) -> None:
    asked = len(found.questions)
    if stage.doubts and not _has_many_comebacks(stage):
        _about_the_order(stage, found)
    if stage.draw:
        _about_a_draw(stage, stage.draw, found)
    elif stage.reason and not stage.lives and role_of(stage.name) is not Role.GROUP:
        contests = [match for match in stage.results if not match.is_bye]
        if contests and event.bye_points != 0:
            _about_byes(stage, contests, found)
        if contests and not _about_play_offs(stage, found):
            _about_lives(stage, contests, found)
    if found.questions[asked:]:
        found.questions[asked] = _with_other_stages(found.questions[asked], stage)
    _about_disqualifications(stage, event, found)
    if TieBreak.POINT_DIFFERENCE in stage.terms.tie_breaks and not stage.lives:
        _about_overshoots(stage, found)
    if stage.format is StageFormat.ROUND_ROBIN:
        _about_repeats(stage, found)
    elif stage.draw and stage.draw.champion:
        _about_a_single_final(stage, stage.draw, found)


def _about_overshoots(stage: Stage, found: Findings) -> None:
    """Points past the match's length break no tie, so the length of such a match must be known."""
    having = Counter(each.points for each in stage.standings)
    level = {each.player for each in stage.standings if having[each.points] > 1}
    usual = min(stage.lengths, default=0)
    rows = (m for m in stage.results if m.length is None and not m.is_ruled and m.pair & level)
    if over := [m for m in rows if m.score and min(m.score) < usual < max(m.score)]:
        found.ask(
            f"{places_of(over)}: the winner may have more points than the match was long",
            setting(["length"], usual, "or give the sheet a Length column"),
            *(rule_on(match.label, Ruling.AS_WRITTEN, "all its points count") for match in over),
        )


def _about_repeats(stage: Stage, found: Findings) -> None:
    """Where each pair meets once, the same result on the same day may be a form sent twice."""
    rows = [m for m in stage.results if m.row and m.score and not (m.round or m.path)]
    if len(rows) - len({match.pair for match in rows}) > max(1, len(rows) // 8):
        return  # they play series, or as often as they like
    for first, *others in grouped(rows, lambda m: (m.pair, m.date, claim_of(m))).values():
        for match in (match for match in others if not match.is_ruled):
            answers = (rule_on(match.label, each) for each in (Ruling.VOID, Ruling.AS_WRITTEN))
            found.ask(f"{match.label}: this may only repeat {first.place}", *answers)


def _with_other_stages(question: Question, stage: Stage) -> Question:
    """Rows that fit no one format may be those of several stages."""
    if side := _side_draw(stage):
        meaning = f"{places_of(side)} are a side draw"
        name = "Last chance" if role_of(stage.name) is Role.CONSOLATION else "Consolation"
        question.answers.append(setting(("stages", name, "after_a_loss"), True, meaning))
    advice = ". If there are groups or a side draw, name them in a Stage column"
    is_sound_draw = stage.doubts and stage.lives == 1 and stage.draw and not stage.draw.comebacks
    return question if is_sound_draw else question._replace(text=question.text + advice)


def _has_many_comebacks(stage: Stage) -> bool:
    return bool(stage.draw and not (stage.draw.has_few_comebacks or stage.terms.re_entries))


def _term(stage: Stage, key: str, value: object, meaning: str = "") -> str:
    return setting(("stages", stage.name, key), value, meaning)


def _formats(stage: Stage, formats: Collection[StageFormat] = tuple(StageFormat)) -> list[str]:
    return [_term(stage, "format", each) for each in formats]


def _about_the_order(stage: Stage, found: Findings) -> None:
    names, answers = stage.doubts[:_MOST_PLACES_ASKED], []
    if stage.draw and stage.draw.order.coincidence is not None:
        answers.append(setting(["in_order"], True, "the rows are in the order of play"))
    unknown = [*dict.fromkeys(m.round for m in stage.results if m.key.naming is Naming.UNKNOWN)]
    if unknown and any(match.key.is_understood for match in stage.results):
        keys = "stages", "Consolation", "rounds"
        answers.append(setting(keys, unknown, "they are a side draw"))
    answers += (to_fill(("stages", stage.name, "places", name)) for name in names)
    if stage.lives != 1 and stage.reason:
        answers += _formats(stage, _TABLES)
        answers.append(_term(stage, "losses", stage.lives, "with swiss, if players go out"))
    rows = places_of(match for match in stage.results if set(match.losers) & set(names))
    doubt = f"nothing shows when {', '.join(names)} went out; add rounds, or give their places"
    doubt += f". The round {excerpt(unknown[0])} is not understood" if unknown else ""
    found.ask(f"{rows}: {doubt}", *answers)


def _about_a_draw(stage: Stage, draw: Draw, found: Findings) -> None:
    comebacks = [] if stage.terms.re_entries else draw.unexplained
    for player, loss, match in comebacks:
        message = (
            f"{player} was already put out in {loss.place}; both results count, and {player} "
            'is placed by the later one. If it is a re-entry, write "re-entry" in the notes'
        )
        found.report(Code.ALREADY_OUT, message, match)
    finals = [match for match in draw.rounds[-1] if match.key.is_final]
    if len(players_in(finals)) > 2:
        doubt = f"{places_of(finals)}: each is a final"
        found.ask(doubt, *(rule_on(match.label, Ruling.VOID) for match in finals))
    elif stage.doubts and not _has_many_comebacks(stage):
        return
    elif final := draw.open_final:
        doubt = f"this is the first loss of {final.losers[0]}, so there may be a second final"
        found.ask(
            f"{final.label}: {doubt}",
            _term(stage, "second_final", False, f"{final.winner_name} has won"),
            _term(stage, "second_final", True, "it is still to be played"),
        )
    elif _has_many_comebacks(stage):
        rows = places_of(each.match for each in comebacks)
        doubt = "these players were already out"
        formats = _formats(stage, [each for each in StageFormat if each is not stage.format])
        found.ask(f"{rows}: {doubt}", _term(stage, "re_entries", True), *formats)
    elif stage.reason and not draw.is_over and _may_be_another_format(stage, draw):
        doubt = "too little shows the format"
        found.ask(f"{places_of(stage.results)}: {doubt}", *_formats(stage))


def _about_a_single_final(stage: Stage, draw: Draw, found: Findings) -> None:
    """It may be the first match of a series, if its name, a title or the semi-finals hint at it."""
    final, meetings = draw.rounds[-1][-1], Counter((m.key, m.pair) for m in stage.results)
    semis = [m for played in draw.rounds[-2:-1] for m in played if m.expects_a_log]
    follows_series = draw.lives == 1 and semis and all(meetings[m.key, m.pair] > 1 for m in semis)
    is_hinted = follows_series or final.may_be_a_leg or _FIRST_LEG.search(final.round)
    is_one_match = max(final.score) > _MOST_WINS_IN_A_SERIES if final.score else follows_series
    is_single = final.row and final.expects_a_log and meetings[final.key, final.pair] == 1
    is_told = final.is_ruled or final.best_of or stage.terms.best_of
    if is_hinted and is_one_match and is_single and not is_told:
        answers = (rule_on(final.label, each) for each in (Ruling.AS_WRITTEN, Ruling.UNFINISHED))
        found.ask(f"{final.label}: this may be only the first match of a series", *answers)


def _may_be_another_format(stage: Stage, draw: Draw) -> bool:
    """Of an unfinished draw, which no name calls one."""
    if stage.format is StageFormat.DOUBLE_KNOCKOUT:
        # A finished knockout and its consolation look like both brackets of one.
        unbeaten = sum(not each.losses for each in stage.standings)
        return unbeaten == 1 and not (draw.has_sides or stage.fixtures)
    # A few results of a small round robin often happen to fit a draw.
    is_small = stage.lives == 1 and len(stage.standings) in _SMALL_ODD_FIELDS
    is_bare = all(match.row and not (match.round or match.date) for match in stage.results)
    return is_small and is_bare and role_of(stage.name) is not Role.CONSOLATION


def _about_disqualifications(stage: Stage, event: Event, found: Findings) -> None:
    marked: dict[str, Result] = {}
    for match in stage.results:
        # Whoever plays on in a later round was disqualified only from one match.
        for name in match.players if marked and match.round and not match.is_walkover else ():
            marked.pop(name, None)
        if match.disqualified:
            marked |= dict.fromkeys(match.disqualified, match)
    first = stage.winners if stage.lives else stage.leaders
    doubts = {name: (marked[name], ", but would come first") for name in first if name in marked}
    doubts |= {name: (m, " from the event") for m in stage.results for name in m.expelled}
    for name, (match, doubt) in doubts.items():
        if name not in event.disqualified:
            has_won, opponents = match.winner_name == name, match.pair - {name, ""}
            meaning = "and that win stands" if has_won else "only from that match"
            found.ask(
                f"{match.label}: {name} was disqualified{doubt}",
                setting(("disqualified", name), True, "and placed last"),
                *(
                    rule_on(match.label, each, "only from that match")
                    for each in opponents
                    if has_won
                ),
                setting(("disqualified", name), False, meaning),
            )


def _about_byes(stage: Stage, contests: Sequence[Result], found: Findings) -> None:
    players = len(stage.standings)
    byes = [match for match in stage.results if match.is_bye and not match.names_winner]
    is_usual = players % 2 == 0 and stage.format is not StageFormat.LEAGUE
    if not byes or is_usual or len(contests) + len(stage.fixtures) <= players / 2:
        return
    meetings = Counter(match.pair for match in contests)
    have_met = len(meetings) >= ROUND_ROBIN_SHARE * players * (players - 1) // 2
    legs = 2 if have_met and not stage.format.legs else 1
    # A few rounds of a small round robin often pair players as a Swiss would.
    is_in_doubt = players < _SMALL_FIELD and (stage.fixtures or not _byes_go_to_the_last(stage))
    is_swiss = swiss(contests) and not (is_in_doubt and "swiss" not in stage.name.lower())
    may_be_either = (is_swiss or not contests[0].round) if stage.format.legs else not is_swiss
    with_byes, without = ([s.wins + s.byes * worth for s in stage.standings] for worth in (1, 0))
    if may_be_either and max(meetings.values()) <= legs and _order(with_byes) != _order(without):
        doubt = "a bye earns points in a Swiss or a league, but this may be neither"
        found.ask(f"{places_of(byes) or stage.name}: {doubt}", *_formats(stage))


def _byes_go_to_the_last(stage: Stage) -> bool:
    """A Swiss gives each bye to a player with the fewest wins, of those who have not had one."""
    wins, waiting = Counter[str](), stage.players
    for played in stage.rounds:
        for name in players_in(match for match in played if match.is_bye):
            if any(wins[rival] < wins[name] for rival in waiting):
                return False
            waiting.discard(name)
        wins.update(wins_in(played))
    return True


def _order(points: Sequence[int]) -> list[int]:
    ranked = sorted(set(points))
    return [ranked.index(each) for each in points]


def _about_play_offs(stage: Stage, found: Findings) -> bool:
    """A table may end in a knockout whose rounds are only numbered, or named in unknown words."""
    rounds = [played for played in stage.rounds if played[0].row and played[0].round]
    numbered = [played for played in rounds if played[0].key.naming is Naming.NUMBERED]
    late = [own for own in rounds if own not in numbered and set(own) - set(stage.deciders)]
    is_named = late and DECIDER.fullmatch(letters(late[-1][0].round))
    if len(numbered) < 2 or (late and not is_named and 2 * len(late[-1]) > len(numbered[0])):
        late = []
    if not late and len(numbered) > 3 and len(numbered[-1]) == 1:
        for later, earlier in pairwise(reversed(numbered)):
            feeds_it = wins_in(earlier).keys() == set(players_in(later))
            if not feeds_it or len(earlier) >= len(numbered[0]):
                break
            late = [earlier, *(late or [later])]
    if late:
        names = [played[0].round for played in late]
        found.ask(
            f"{places_of(chain(*late))}: the round {excerpt(names[-1])} may end a knockout",
            setting(("stages", "Play-offs", "rounds"), names, "they are played as one"),
            _term(stage, "format", stage.format, "they count as the others do"),
        )
    return bool(late)


def _about_lives(stage: Stage, contests: Sequence[Result], found: Findings) -> None:
    """Players may have been put out at so many losses, in what looks like a table."""
    lives = max(each.losses for each in stage.standings)
    if stage.format is StageFormat.SWISS and (last := _last_before_dropping_out(stage, lives)):
        rows, doubt = last, "nobody plays on after {}, so that may put a player out"
    elif _may_have_stopped(stage, contests, lives):
        rows, doubt = list(contests), "this may be a league, or players go out at {}"
    elif last := _last_of_the_beaten(stage):
        rows, doubt = last, "the losers play no more"
    elif _keeps_losers_apart(stage):
        rows, doubt = list(contests), "nobody who has lost meets an unbeaten player, as in a draw"
    elif _may_be_a_draw_of_four(stage, contests):
        rows, doubt = list(contests), "this may be a table, or a knockout with a third-place match"
    else:
        return
    doubt = doubt.format(count_of(lives, "loss", "losses"))
    found.ask(f"{places_of(rows)}: {doubt}", *_formats(stage), _term(stage, "losses", lives))


def _keeps_losers_apart(stage: Stage) -> bool:
    """In a league, that seldom lasts until nearly everyone has lost."""
    unbeaten = sum(not each.losses for each in stage.standings)
    is_far_on = len(stage.standings) > 4 and unbeaten <= max(2, len(stage.standings) / 4)
    return stage.format is StageFormat.LEAGUE and is_far_on and bool(_side_draw(stage))


def _side_draw(stage: Stage) -> list[Result]:
    rows = (match for match in (*stage.results, *stage.fixtures) if match.row)
    return side_draw_in(sorted(rows, key=lambda match: (match.session, match.row or 0)))


def _may_be_a_draw_of_four(stage: Stage, contests: Sequence[Result]) -> bool:
    is_open = all(m.row and not (m.is_weekly or m.is_in_crosstable) for m in contests)
    is_open &= len(stage.rounds) > 1 or not contests[0].round
    is_whole = len(stage.standings) == len(contests) == 4 and not stage.fixtures
    draw = knockout(contests, DrawRules()) if is_open and is_whole else None
    return bool(draw and draw.play_offs and draw.champion)


def _last_of_the_beaten(stage: Stage) -> list[Result]:
    """The last matches of those who left a table early, if they are many and all lost them."""
    last = {name: match for match in stage.results for name in match.players if name}
    latest = stage.rounds[-1][0].key
    left = {name: m for name, m in last.items() if m.key < latest and not m.is_weekly}
    are_many = len(left) >= max(3, len(last) / 3) and not (stage.fixtures or stage.format.legs)
    return list(left.values()) if are_many and all(n in m.losers for n, m in left.items()) else []


def _may_have_stopped(stage: Stage, contests: Sequence[Result], lives: int) -> bool:
    """With no rounds or dates, only the numbers of matches can hint at it."""
    is_ordered = len(stage.rounds) > 2 or any(match.date for match in contests)
    is_ordered |= any(match.round and not match.session for match in contests)
    if is_ordered or stage.format.legs or lives > 3 or len(stage.standings) <= 6:
        return False
    played = Counter(name for m in (*contests, *stage.fixtures) for name in m.players if name)
    out = [played[each.player] for each in stage.standings if each.losses == lives]
    # With no second loss but a play-off's, it is enough that nobody wins more than a draw allows.
    if lives == 1 or (lives == 2 and len(out) == 1 and len(contests) == len(played)):
        return 1 < max(s.wins for s in stage.standings) <= len(played).bit_length() < len(contests)
    # In a draw, the one unbeaten player has had more matches than any who never won.
    unbeaten = [each.wins for each in stage.standings if not each.losses]
    if len(unbeaten) == 1 and all(s.losses < unbeaten[0] for s in stage.standings if not s.wins):
        return True
    # Everyone has had a few matches, but those who lost most have had fewer than others.
    return len(out) > 1 and min(played.values()) >= lives - 1 and min(out) < max(played.values())


def _last_before_dropping_out(stage: Stage, lives: int) -> list[Result]:
    """The last matches of those who left a Swiss at so many losses, if nobody played on with them.

    One such player may only have gone home, unless the event is still being played.
    """
    if not 2 <= lives <= MOST_LIVES:
        return []
    losses: Counter[str] = Counter()
    last, latest = [], set(stage.rounds[-1])
    for match in (*stage.results, *stage.fixtures):
        if any(losses[name] == lives for name in match.players):
            return []
        losses.update(match.losers)
        is_out = any(losses[n] == lives and n not in match.withdrawn for n in match.losers)
        last += [match] * (is_out and match not in latest)
    return last if len(last) > (not stage.fixtures) else []
