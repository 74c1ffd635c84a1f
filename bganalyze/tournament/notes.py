"""The words that directors write in a sheet's cells, and what they say of a result.

A note is understood, or is known to be small talk, or else it is unknown, and will be asked about.
So a word that is missing here costs a question, and never a wrong result.
"""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.tournament.labels import names_a_time, round_key, unaccented

remembered = lru_cache(maxsize=8192)  # a sheet repeats its names, scores and notes

LONGEST_NOTE = 120  # characters that a question quotes
_DASHES = "-", "--", "---", "\u2013", "\u2014", "-:-", ":"
NOTHING = {"", *_DASHES, "?", "tbd", "tba", "n/a", "no", "false", "vs", "vs.", "v"}
NUMBER = r"'?(-1|[0-9]{1,4})(?:[.,]0+)?"  # Challonge gives -1 to a player who forfeits
SCORE = re.compile(
    rf"(?<![\w./-]){NUMBER} ?(?:[-\u2010-\u2015\u2212:/xà]|to|zu) ?{NUMBER}(?![-./]?\w)"
)
BEST_OF = re.compile(
    r"(?i)\b(?:(?:first|second) of )?(?:best[- ]of[- ]|bo|(?:leg|match) \d of )([3579]|three)\b"
)
RE_ENTRY = re.compile(
    r"(?i) ?[(\[]?\b(re-?entry|re-?entered|re-?buy|re-?bought|bought back(?: in)?)\b[)\]]?"
)
# A clause such as "match to 11" in a note, or "(11 points)" after a round.
STATED_LENGTH = re.compile(
    r"(?i)(?:^|[;,.(]) ?(?:(?:match|played|race|first|final) )?"
    r"(?:(?:to|bis|auf|tot|til) |(?=\d+[- ]?p(?:oin)?ts?(?: match|\))))(\d\d?)"
    r"(?:[- ]?p(?:oin|unk|un)?t(?:s|e|en)?)?(?: match)? ?(?:$|[;,.)])"
)

# The patterns below see a text in lower case, with no accents, and with @0 and @1 for the players.
_BYE = re.compile(
    r"\W*(bye|freilos|exempte?|vrij(geloot|loting)?|spielfrei|riposo|descans[ao]|exent[oa]"
    r"|oversidder|sidder over|fri(rond|runde)?|no opponent|free|sits out|libre|folga|isento|repos"
    r"|pause|pauza|wolny los|walk ?o[vw]er|dummy|ghost|none|nobody|niemand|ingen|vacant"
    r"|empty|kein gegner|setzt aus|geen tegenstander|sin rival|vapaa|volno)[\W\d_]*"
)
_OUTCOME = "winner|loser|sieger|verlierer|gagnant|vainqueur|perdant|winnaar|ganador|vinder|taber"
_SEAT = rf"{_OUTCOME}|runner-?up|finalist|qualifier|seed|\d+(st|nd|rd|th|er|e|\.)|#\d+|[wl][qs]f\d"
_OF_A_SEAT = (
    r"of|in|from|aus|de|du|van|af|place|platz|match|game|spiel|gr[ou]\w+|po[ou]le?|pulje|semi\S*"
    r"|(m|[qshvk]f|#)?\d*|[a-h]"
)
_TO_BE_DECIDED = re.compile(
    rf"({_OUTCOME})\W+((of|aus|de|du|van|af) .+|.+(/| vs?\.? | or |-).+)"
    rf"|(({_OF_A_SEAT}) ){{0,3}}({_SEAT})\d*(\W+({_OF_A_SEAT})){{0,4}}"
)
_WITHDREW = (
    r"withdr\w+|w/?d|dropped(?! (?:the|an?) )(?: out)?|pulled out|zuruckgezogen|retirad[oa]"
    r"|ritirat[oa]|retiree?|teruggetrokken|trukket|trak sig|udgaet"
    r"|left the (?:league|event|tournament|club)"
)
_DISQUALIFIED = (
    r"dis?quali\w+|disq|des[cq]u?alifi\w+|squalifi\w+|(?:ge)?disk[vw]ali\w+|dq'?e?d?|dsq"
)
_GAVE_UP = (
    rf"{_WITHDREW}|{_DISQUALIFIED}|f/?f|forfeit\w*|default(?:ed)?|no[- ]?show|ret(?:ired|d)?"
    r"|(?:did not|didn't) (?:show|turn up|appear)|absent|conceded|gave up|scratched|forfait"
    r"|(?:lost|loses) on time|timed? ?out|ran out of time|time loss|flagged|flag fell"
    r"|dn[sf]|abandon|aufgegeben|aufgabe|nicht (?:angetreten|erschienen)|abandono|no presentado"
    r"|no se presento"
    r"|assente|opgave|niet (?:verschenen|opgekomen)|udeblev\w*|afbud|incomparecencia"
    r"|(?<=neither )(?:player )?(?:turned up|showed|came)|zeituberschreitung"
    r"|verliert auf zeit|perdu? au temps|pers[ao] per tempo|pierde por tiempo"
)
WALKOVER = r"w[/.]?o|walk[- ]?over|kampflos|uden kamp|on time|awarded"
_WON = (
    r"wins?|won|beats?|advances|goes through|gewinnt|gagne|wint|vinder|vandt|gana"
    r"|(?:the )?(?:winner|champion)"
)
_AUXILIARY = (
    r"(?:'s)?\W+(?:(?:was|is|has|had|been|got|hat|ist|wurde|er|blev|werd|a|est|ete|fue|declared"
    r"|(?:lost|loses) (?:by|on)|verliert (?:durch|wegen)|perd par|pierde por)\W+)*"
)
LEAVING = re.compile(rf"(?:{_WITHDREW})\b")
AWARD = re.compile(rf"\b(?:{_GAVE_UP}|{WALKOVER})\b")
_LOSER = re.compile(
    rf"@(.){_AUXILIARY}(?:{_GAVE_UP})\b"
    rf"|\b(?:{_GAVE_UP})\W+(?:(?:by|of|de|di|von|van|after \w+ \w+)\W+)?@(.)"
)
_WINNER = re.compile(
    rf"@(.){_AUXILIARY}(?:{_WON}|(?:by |given a )?(?:{WALKOVER})|(?<=@. )by (?:default|forfeit)"
    r"|(?:claim|receiv)\w+ (?:a |the |on )?(?:w/o|walk\S*|forfeit|default|time))\b"
    rf"|\b(?:(?:{WALKOVER}|winner)\W+|won by "
    rf"|(?:{_GAVE_UP}|{WALKOVER}|win|given)\.? (?:to|for) )@(.)"
)
_BOTH = re.compile(
    r"\b((?<!the )double|both(?! (\w+ )?(matches|legs))|mutual|neither|beide|begge|ambos)\b"
    r"|@.\W+(and\W+)?@."
)
# With one of these, a win or a forfeit may be that of some other match.
_ELSEWHERE = re.compile(
    r"\b(match \d|(first|second|1st|2nd|one|last|previous) (match|leg|round|year|time|week)|leg \d"
    r"|decider|in the (semi|quarter)\S*|earlier|originally|rescheduled|rearranged|postponed"
    r"|(flagged|conceded) an?)\b"
)
_MAY_BE_THE_WINNER = re.compile(
    r"\b(winner|champion|leader|\w*sieger\w*|gewinner\w*|vainqueur|gagnante?|winnaar|ganador|vinder"
    r"|^(home|p(layer )?1)(?= ))"
    rf"\b(?!.*\b(by|opponent)\b).*\b({_GAVE_UP})\b"
    rf"|^(?!.*@)(?=.*\b(later|after\w*|subsequently|nachtraglich)\b).*\b({_DISQUALIFIED})\b"
)
_THE_EVENT = re.compile(
    r"\b(event|tournament|competition|league|season|turnier|tournoi|toernooi|torneo|turnering\w*"
    r"|expelled|banned|ejected)\b"
)
_OF_A_GAME = re.compile(r"\b(games?|toss|roll)\b")
_HEDGE = re.compile(r"\b(points?|if|not?|never|almost|nearly|may|might|would)\b|\?")
_IN_DOUBT = re.compile(
    r"\b(void\w*|annul\w*|cancel\w*|not played|friendly|exhibition|practice|(not|n't) count\w*"
    r"|be replayed|appeal\w*|protest\w*|disput\w*|overturn\w*|revers\w*|swapped|wrong way|deduct\w*"
    r"|penal\w*|cheat\w*|unconfirmed|abandoned|abgebrochen|ungultig|zahlt nicht|nicht gewertet"
    r"|einspruch|freundschaft\w*|ne compte pas|a rejouer|amical|reclama[ct]ion|anulad[oa]|no cuenta"
    r"|amistoso|da ripetere|amichevole|ricorso|ongeldig|telt niet|vriendschappelijk)\b"
    r"|^los(t|es) to$"
)
_ADJOURNED = re.compile(
    r"(?<!was )\b(adjourned|unfinished|suspended|postponed(?! from)|in progress|not finished"
    r"|so far|ongoing|in play"
    r"|(?:still|yet) to play|still playing|underway|resumes"
    r"|to be (?:continued|resumed|finished|played)"
    r"|not (?:yet )?started"
    r"|unterbrochen|vertagt|lauft noch|en cours|interrompu|aplazad[oa]|en juego|in corso"
    r"|sospes[oa]|uitgesteld|udsat|i gang)\b(?!.*\b(finished|resumed|completed|played)\b)"
    r"|^(live|playing|running|pending|open|offen|scheduled|upcoming|tbc|to play|not yet( played)?)$"
    r"|^p-p$"
)
WIN_POINTS = re.compile(
    r"\b([1-9]|one|two|three) (?:points?|pts?) (?:for a|for each|per) (?:match )?w[io]n\b"
)
PASSING_WORD = re.compile(
    r"\bnot? (a )?(forfeit|walk|default)\w*|\bno play\b|\bw/o (?!to |for |by )(?=[a-z])"
    r"|\bdefault (?=clock|time|set)|(?:(?<=started)|(?<=began)|(?<=finished)|(?<=arrived)) on time"
    r"|^(not|if) (needed|necessary|required)$|\b(a bye counts|byes count) as (a win|wins)"
    rf"|{WIN_POINTS.pattern}|\b(0|no|none)( points?)? for a (loss|defeat)"
)
_SMALL_TALK = re.compile(
    r"\b("
    # how it went
    r"gg|great|good|nice|close|tight|tough|epic|cracking|thrill\w+|exciting|fantastic|brilliant"
    r"|superb"
    r"|lovely|fun|quick|slow|long\w*|marathon|what a|upset|surprise|(un)?luck\w*|comeback|came back"
    r"|went to \d+|led|ahead|behind|\d down|from \d+-\d+|congrat\w*|thanks?|birthday|debut"
    r"|first win|dmp|match point|(back)?gammon\w*|crawford|\w*cube|dice|joker|whitewash|rematch"
    r"|derby|seed\w*|(one|first|last|final|\d+) games?|new (member|player)|defending|holder"
    r"|shot|roll|hit|bear-?off|blot|blunder|backgame|blitz|prime|race|first match|welcome"
    r"|enhorabuena|felici\w+|gefeliciteerd|igualado|everyone$|dank|tack|grattis|grazie|obrigad."
    r"|spannend\w*|knapp\w*|toll\w*|schones|danke\w*|gluckwunsch|aufholjagd|beau|belle|serree?"
    r"|merci|bravo|mooi\w*|bedankt|flot\w*|tæt|tak|tillykke|spændende|gran|buen\w*|renid[oa]"
    r"|gracias|remontada|bella"
    # where and when
    r"|table|board|room|venue|online|galaxy|heroes|club|pub|house|at home|at the|at @\d|played"
    r"|moved"
    r"|postponed from|rescheduled|rearranged|brought|start\w*|arrived|late|break|lunch|dinner"
    r"|clock\w*|min(ute)?s?"
    r"|hours?|seconds|delay|entry(?= [£$€\d])|next|host\w*"
    r"|tisch|brett|gespielt|nachgeholt|nachholspiel|vorgezogen|verlegt|uhr"
    r"|nachste\w*|jouee?|en ligne|prochaine?|tafel|gespeeld|ingehaald|volgende|bord|spillet|næste"
    r"|mesa|jugad[oa]|proxim[oa]|tavolo|giocat[oa]"
    # the records and the money
    r"|record\w*|transcri\w*|\w*stream\w*|film\w*|video|youtube|twitch|photos?|logs?|file|xg|pr"
    r"|report\w*|enter\w*|confirmed|checked|verified|signed|ok|done|completed?|finished|updated"
    r"|export\w*|generated|printed|direct(or|ed)|memorial|continued|snow|organi[sz]\w+|contact"
    r"|all matches|matches (are )?to"
    r"|top \w+ (are )?(promoted|qualify|advance)|relegat\w+|return match|(hin|ruck)spiel"
    r"|read across|placings|losers (of|from)|point match\w*|^\d+ points$|progressive"
    r"|results|standings|rankings?|totals?|runner-up|[2-9](nd|rd|th)|paid|owes|fees?|prizes?"
    r"|aufgezeichnet|beendet|bezahlt|stand|tabelle|turnierleit\w+|terminee?|paye|classement"
    r"|betaald|betalt|færdig|stilling|pagado|finalizad[oa]|clasificacion"
    r")\b"
)
# With one of these, a clause is no small talk, whatever else it has.
SERIOUS = re.compile(
    r"n't|\?|@\d \d+ @|@\d.* \d+-\d+ @|@\d \S+ @\d.*\d-\d|\b(not?|never|instead|should|wrong\w*"
    r"|mistake\w*|error|correct\w*|chang\w+|ignor\w+"
    r"|delet\w+|remov\w+|duplicate|twice|again|replay\w*|replac\w+|sub(stitut\w+)?|behalf|for @\d"
    r"|left|leave|g[ai]ve\w*|goes|takes?|title|minus|bonus|extra|dock\w*|draw\w*|tied?|split|shared"
    r"|only|too|engine|phone|ban\w*|won|wins|lost|loses|stop\w*|out|expired|count\w*"
    r"|backwards|for fun|to (be confirmed|finish|win)|at (the |lunch )+break|now|lucky loser"
    r"|nicht|kein\w*|falsch\w*|statt|fehler|fur @\d|pas|erreur|niet|geen|fout|ikke|fejl|sin|non)\b"
)
_LITTLE_WORD = re.compile(r"\b(on|at|in|the|of|from|and|am|um|im|den|le|a|op|om|el|de|kl)\b")
_PLAIN_WORD = re.compile(
    rf"{_LITTLE_WORD.pattern}|{_THE_EVENT.pattern}|\b({_WON}|by|to|for|td|director|ruling|match"
    r"|this|so|when|while|leading|ahead|hurt|ill(ness)?|injur\w+|unwell|clock|time|after\w*|then"
    r"|later|ran out|durch|wegen)\b"
)
_MOST_WORDS_OF_SMALL_TALK = 9  # in one clause
_CLAUSE_END = re.compile(r"[;,!()]|(?<!\b\w)\.(?!\d)| - |\b(?:but|so|aber|mais|maar|men|pero)\b")
_ADDRESS = re.compile(
    r"(?:https?://|www\.)\S+|(?<!\S)\S+\.(?:mat|xg|sgf|txt|com|org)\b|\d\d:\d\d(:\d\d)?"
)
_MARK = re.compile(  # after a name; in brackets, a reason may follow it
    rf"(?: ?[(\[]| - |, | (?=dq|withdr))({_GAVE_UP}|w/o)\.?(?:(?: -|[,:;])[^()]*\)|[)\]])?$"
)
_WIN_WORDS = (
    "w|win|won|beats?|def(eated|\\.)?|sieg|gewonnen|victoire|gagne|vi[ct]?toria|ganado|winst|vundet"
    "|sejr|yes|true"
)
_LOSS_WORDS = (
    "l|loss|lost|lose|niederlage|verloren|defaite|perdu|derrota|perdido|sconfitta|verlies|tabt"
    "|nederlag|no|false"
)
# A win and a loss. Only the pair tells: V is a French win but a German loss.
_SIGNS = "yn", "jn", "vd", "gp", "vp", "vs", "vt", "sn", "gv", "wv", "10", "20", "30"


class Says(Enum):
    WON = auto()
    AWARDED = auto()  # the match was given, and not played out
    DOUBLE_FORFEIT = auto()
    ADJOURNED = auto()
    IN_DOUBT = auto()
    UNKNOWN = auto()


class Remark(NamedTuple):
    says: Says
    winner: Seat | None = None
    has_withdrawn: bool = False  # the loser, that is
    is_disqualified: bool = False
    is_later: bool = False  # than this match
    is_from_the_event: bool = False  # and not only from this match
    is_plain: bool = True  # all its words are understood, so it may overrule or stand for a score
    suspects: tuple[Seat, ...] = ()  # who may have forfeited, by words that are not understood


@remembered
def remark_in(note: str) -> Remark | None:
    """None for small talk. The note is one that `with_seats` has given."""
    note = PASSING_WORD.sub("", _ADDRESS.sub("", note))
    text = SCORE.sub("", note).strip(" ()")
    award, winner, loser = AWARD.search(text), _WINNER.search(text), _LOSER.search(text)
    seat = int((winner[1] or winner[2]) == "1") if winner else None
    rest = AWARD.sub("", text)
    others = AWARD.sub("", _LOSER.sub("", _WINNER.sub("", text)))
    is_disqualified = bool(re.search(rf"\b({_DISQUALIFIED})\b", text))
    is_plain = is_disqualified or not re.search(r"[^\W\d]", _PLAIN_WORD.sub("", others))
    if _IN_DOUBT.search(text) or ((award or winner) and _ELSEWHERE.search(text)):
        return Remark(Says.IN_DOUBT)
    if award and _BOTH.search(text) and not winner:
        return Remark(Says.DOUBLE_FORFEIT)
    if award and (_ADJOURNED.search(rest) or _OF_A_GAME.search(rest) or _HEDGE.search(rest)):
        return Remark(Says.IN_DOUBT)
    if award and loser and not winner:
        return Remark(
            Says.AWARDED,
            int((loser[1] or loser[2]) == "0"),
            has_withdrawn=bool(re.search(rf"\b({_WITHDREW})\b", text)),
            is_disqualified=is_disqualified,
            is_later=bool(re.search(r"\b(after\w*|then|later)\b", text)),
            is_from_the_event=bool(_THE_EVENT.search(text)),
            is_plain=is_plain,
        )
    if award:
        suspects = (s for s in SEATS if f"@{s}" in text or _MAY_BE_THE_WINNER.search(text))
        unknown_side = () if winner else tuple(suspects)
        return Remark(Says.AWARDED, seat, is_plain=is_plain, suspects=unknown_side)
    if _ADJOURNED.search(text) and not winner:
        return Remark(Says.ADJOURNED)
    for terms in (STATED_LENGTH, BEST_OF, RE_ENTRY):  # the row's reader takes these
        note = terms.sub(";", note)
    unknown = [clause for clause in _CLAUSE_END.split(note) if not _is_small_talk(clause)]
    if winner and len(unknown) <= 1 and not _HEDGE.search(text):
        return None if _OF_A_GAME.search(text) else Remark(Says.WON, seat, is_plain=is_plain)
    return Remark(Says.UNKNOWN) if unknown else None


def _is_small_talk(clause: str) -> bool:
    words = re.findall(r"[^\W\d_]+", clause)
    if SERIOUS.search(clause) or len(words) > _MOST_WORDS_OF_SMALL_TALK:
        return False
    if _SMALL_TALK.search(clause) or not words:
        return bool(words) or not SCORE.search(clause)
    when = _LITTLE_WORD.sub("", clause)
    return names_a_time(when) or round_key(when).is_understood


def tells_of_one(note: str) -> bool:
    """Whether it is a sentence about one player. Both names are those of a log or a pairing."""
    return ("@0" in note) != ("@1" in note) and bool(re.search(r"@\d\S* [a-z]|[a-z] @\d", note))


def with_seats(text: str, names: Sequence[Sequence[str]]) -> str:
    """Each player's name, or a word of it that is theirs alone, becomes @0 or @1."""
    words = [{word for name in own for word in name.split() if len(word) > 2} for own in names]
    forms = [(name, seat) for seat in SEATS for name in names[seat] if name]
    forms += [(word, seat) for seat in SEATS for word in words[seat] - words[other(seat)]]
    for form, seat in forms:
        if len(form) == 1:  # a player called A is no article
            text = re.sub(rf"(?<!\S){re.escape(form)}(?!\S)", f"@{seat}", text)
    text = unaccented(text)
    for form, seat in sorted(forms, key=lambda each: -len(each[0])):
        if len(form) > 1 and unaccented(form) in text:
            text = re.sub(rf"(?<![\w@]){re.escape(unaccented(form))}(?!\w)", f"@{seat}", text)
    return text


class Side(NamedTuple):
    name: str  # empty for a bye, or a player who is not yet known
    mark: str = ""  # such as "withdrawn"
    is_bye: bool = False
    is_re_entry: bool = False


@remembered
def side_in(cell: str) -> Side:
    name, re_entries = RE_ENTRY.subn("", re.sub(r"(?i)\((re?|\w+ entry)\)$", "rebuy", cell))
    plain = unaccented(name)
    if _BYE.fullmatch(plain):
        return Side("", is_bye=True)
    if plain.strip("()") in (*NOTHING, "0") or _TO_BE_DECIDED.fullmatch(plain[:80].strip("()")):
        return Side("")
    for start in re.finditer(r"(?<=\S)[ (\[,]", name[:200]):
        if mark := _MARK.match(unaccented(name[start.start() :])):
            return Side(name[: start.start()], mark[1], is_re_entry=bool(re_entries))
    return Side(name, is_re_entry=bool(re_entries))


class Outcomes:
    """Reads a win or a loss, in words or in the pair of signs that a column uses."""

    def __init__(self, cells: Iterable[str], are_own: bool) -> None:
        """A 1 or a 2 is the seat that won, unless the cells are each player's own points."""
        firsts = {cell.partition(" ")[0].lower() for cell in cells if not SCORE.match(cell)}
        used = {sign for sign in firsts if len(sign) == 1 and sign.isalnum()}
        pairs = [
            pair for pair in (*_SIGNS, "21" if are_own else "12") if used and used <= set(pair)
        ]
        wins, losses = ({pair[at] for pair in pairs} for at in (0, 1))
        self._win = re.compile("|".join([_WIN_WORDS, *wins - losses]))
        self._loss = re.compile("|".join([_LOSS_WORDS, *losses - wins]))

    def is_a_win(self, word: str) -> bool | None:
        """None if it is neither."""
        word = unaccented(word)
        return True if self._win.fullmatch(word) else False if self._loss.fullmatch(word) else None
