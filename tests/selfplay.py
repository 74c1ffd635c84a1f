"""Random legal matches. They keep their own score, so they check the replayer's."""

from bganalyze.rules.spelling import Notation

from bganalyze.formats.mat.writer import write_mat
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    GameRecord,
    PassEntry,
    Record,
    ResultEntry,
    RollEntry,
    TakeEntry,
)
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Rules


def roll(rng):
    return rng.randint(1, 6), rng.randint(1, 6)


def random_turns(rng, variant=Variant.BACKGAMMON):
    """Each position and roll of one game, with the play chosen and the position it reaches."""
    position, dice = variant.start, tuple(rng.sample(range(1, 7), 2))
    while True:
        after, play = rng.choice(list(legal_plays(position, dice).items()))
        yield position, dice, play, after
        if after.is_won:
            return
        position, dice = after.flipped(), roll(rng)


def random_game(rng, rules, score, is_crawford, doubling):
    entries, seat, cube, owner = [], rng.randrange(2), 1, None
    for _, dice, play, after in random_turns(rng, rules.variant):
        is_live = not rules.length or score[seat] + cube < rules.length
        if (
            entries
            and owner != 1 - seat
            and is_live
            and not is_crawford
            and rng.random() < doubling
        ):
            entries.append(DoubleEntry(seat, cube * 2))
            if rng.random() < 0.4:
                return [*entries, PassEntry(1 - seat), ResultEntry(seat, cube)]
            cube, owner, answerer = cube * 2, 1 - seat, 1 - seat
            for _ in range(rng.randrange(3) if rules.beavers else 0):
                entries.append(BeaverEntry(answerer, cube * 2))
                cube, answerer = cube * 2, 1 - answerer
            entries.append(TakeEntry(answerer))
        entries.append(RollEntry(seat, dice, play))
        if after.is_won:
            size = 1 if after.opponent[0] else 3 if any(after.opponent[19:]) else 2
            return [
                *entries,
                ResultEntry(seat, cube * (1 if rules.jacoby and owner is None else size)),
            ]
        seat = 1 - seat
        if rng.random() < 0.01:
            return [*entries, ResultEntry(rng.randrange(2), cube)]
    raise AssertionError("the game never ended")


def random_record(rng, rules, players=("Ann", "Bob"), doubling=0.05):
    """A match or a session of three games, and its score."""
    record, score, has_had_crawford = Record(players=players, rules=rules), [0, 0], False
    while max(score) < rules.length if rules.length else len(record.games) < 3:
        is_crawford = rules.length > 1 and max(score) == rules.length - 1 and not has_had_crawford
        has_had_crawford |= is_crawford
        entries = random_game(rng, rules, score, is_crawford, doubling)
        record.games.append(GameRecord(len(record.games) + 1, score=tuple(score), entries=entries))
        score[entries[-1].seat] += entries[-1].points
    return record, tuple(min(points, rules.length or points) for points in score)


def random_rules(rng):
    variant = rng.choice([Variant.BACKGAMMON] * 3 + [Variant.NACKGAMMON, Variant.HYPERGAMMON])
    if rng.random() < 0.3:
        return Rules(0, variant, jacoby=rng.random() < 0.5, beavers=rng.random() < 0.7)
    return Rules(rng.randint(1, 5), variant)


def as_text(record):
    return write_mat(record, Notation.NUMERIC)
