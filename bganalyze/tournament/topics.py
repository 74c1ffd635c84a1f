"""What a title or a footer is about, as far as its words show."""

import re
from enum import Enum, auto

from bganalyze.tournament.labels import unaccented
from bganalyze.tournament.notes import PASSING_WORD, SERIOUS, Says, remark_in

_FEWEST_WORDS_OF_A_SENTENCE = 4  # in lower case, and two of them must be no words of a heading
_LONGEST = 400  # characters; anything may be said in more
# The patterns see a text in lower case, with no accents.
_POINTS = r"p(?:oin)?ts?|punkten?|p[uo]nt(?:en|os?|i)?|po[ae]ng"
_A_WIN = (
    r"wins?|loss(?:es)?|losing|defeats?|siege?|niederlagen?|victoires?|defaites?|winst|verlies"
    r"|sejre?|nederlag|vinst|forlust|victorias?|derrotas?|vittori[ae]|sconfitt[ae]"
)
_FORMAT = re.compile(  # these only describe the event
    r"(?:\b(?:match\w*|partijen|kampe|incontri|partidas|first|finals?(?: is| are)?(?: played)?) )?"
    rf"\b(?:to|auf|bis|en|tot|till?|ai?) \d+(?: ?(?:{_POINTS}))?\b(?! for)"
    r"|\d+[- ]?p(oin)?t\w* match\w*|round[- ]robin|(?:all|everyone)[- ]plays?[- ](?:all|everyone)"
    r"|gammons count double|per point|cube (is )?in play|match play|(within|during) a match"
    r"|nothing for a loss|decision is final|final (?:results|standings|table)|crawford rule"
    r"|(standings )?after (round|week) \d+|best of \w+( matches)?|\w+ [£$€]\d+"
    r"|winners?( \w+){0,3} (is|are) promoted"
    r"|\d+ (?:players|rounds)|winner( listed| shown)? first|\d+-point|final (week|day|night)\w*"
)
_TIES = re.compile(
    r"\b(tie[sd]?|tie-?break\w*|level (on|players)|(finish|are|if) level|buchholz|sonneborn"
    r"|head.to.head|punktgleich\w*|gleichstand|gelijke|ex (ae|æ)quo|egalite|parita|empates?|lika"
    r"|pointlighed)\b"
)
_MORE_PLAY = re.compile(
    r"\b(to come|still (has|have|to|be)|remaining|outstanding|not final|(runs|open) until"
    r"|halfway (table|sta\w+|point|through)|day \d of"
    r"|provis[io]\w+|zwischenstand|tussenstand|voorlopig\w*|forel\w+ig|preliminar\b"
    r"|vorlaufig\w*|il reste|faltan?|manca(no)?|mangler|fehl(t|en)|aterstar|still waiting"
    r"|(will|'ll) (be )?(play|finish|resum|continu)\w*|(next|return) (fixtures|matches|legs?)"
    r"|wird noch|(jouer|jugar|giocher)a)\b"
)
_A_DRAW = re.compile(
    r"\b(go(es)? through|qualify|advance|lives|lose twice|seeds? g[eo]ts? (a )?byes?)\b"
)
_SCORING = re.compile(
    rf"\b({_A_WIN})\b(?:.*\b({_POINTS})\b| ?[=:+x] ?\d)|\b({_POINTS})\b.*\b({_A_WIN})\b"
    r"|\b(worth|bonus\w*|scoring|counts?|counted|be ranked|ranked (on|by)|joint|void|abandoned"
    r"|carr(y|ies|ied) (over|forward)|points (scored|conceded|difference|by|per)|places (go|are)"
    rf"|(game|total) points|(results?|scores?) dropped|({_POINTS}) extra"
    rf"|(?<![£$€:.])[1-9]( ({_POINTS}))? for(?! a (back)?gammon)"
    rf"|(extra|one|two|three|a|half) ({_POINTS}) (to|for|each))\b|(?<!\S)\+\d\b"
)
_OF_PLAY = re.compile(
    rf"\d ?[-:] ?\d(?!\d)|final|\b({_POINTS}|{_A_WIN}|s?he|his|her|rows?|weeks?|champions?)\b"
    r"|\b(match|game|result|score|round|winner|lose|beat|bye|tie|line|above|below|semi|play(?!er)"
    r"|place|stand|ruled|ruling|str[iu]ck|order|rank|decid|replay|shar[ei]|title|dock|stop|spiel"
    r"|runde|platz|ergebnis|wert|partie|ronde|classe|wedstrijd|partij|plaats|uitslag|kamp(?!io)"
    r"|plads|omgang|plats|partid|jornada|cla?s+ific|risultat|puesto|partit|turno|incontr|jog)"
)
_GRAVE = re.compile(rf"\b({_POINTS}|finale?|places|fixtures)\b")  # even among small talk
_OF_A_HEADING = re.compile(
    r".{1,2}|the|and|for|from|with|all|one|first|de[lnrs]\w{0,2}|die|l[aeo]s|van|r[ei]sult\w*|rows?"
    r"|scores|match\w*|parti[det]\w+|rounds?|t(ou|o|u)rn\w+|league|club|knockout|elimination|system"
    r"|consolation|losers"
)
_EVENT_NAME = re.compile(r"\b(cup|open|trophy|night|classic)( \d+)?$")
_THE_EVENT = re.compile(
    r"\b(event|tourn|turn[ie]|toernooi|torne|league|liga|season|trophy|cup|it\b|this)"
)
_KNOWN_LANGUAGE = re.compile(
    r"\b(the|by|and|with|each|y?our|to|for|are|please|der|das|und|mit|bitte|les?|et|pour|votre|het"
    r"|een|voor|je|los|las|y|para|di|per|og|och|att?|til)\b"
)


class Topic(Enum):
    TIES = auto()  # how level players are parted
    MORE_PLAY = auto()  # the event may not be over
    A_DRAW = auto()  # who goes on to one, or how players are put out
    RESULTS = auto()
    OTHER = auto()  # in a known language, with no word of play
    UNKNOWN = auto()  # a title, small talk, or words that are not understood


def topic_of(text: str) -> Topic:
    if len(text) > _LONGEST:
        return Topic.RESULTS
    plain = _FORMAT.sub(";", PASSING_WORD.sub(";", unaccented(text)))
    remark, is_of_play = remark_in(plain), _OF_PLAY.search(plain)
    says = remark and remark.says
    words = [unaccented(word) for word in re.findall(r"[^\W\d]+", text) if word.islower()]
    own = [word for word in words if word in plain and not _OF_A_HEADING.fullmatch(word)]
    is_a_sentence = len(words) >= _FEWEST_WORDS_OF_A_SENTENCE and len(own) > 1
    if _EVENT_NAME.search(plain) and len(words) < _FEWEST_WORDS_OF_A_SENTENCE - 1:
        return Topic.UNKNOWN
    if _TIES.search(plain) and says in (None, Says.UNKNOWN):
        return Topic.TIES
    if _SCORING.search(plain) and len(text.split()) > 1:
        return Topic.RESULTS
    if _MORE_PLAY.search(plain) or says is Says.ADJOURNED:
        return Topic.MORE_PLAY
    if _A_DRAW.search(plain) and says in (None, Says.UNKNOWN):
        return Topic.A_DRAW
    if is_a_sentence and (_GRAVE.search(plain) or (says and is_of_play)):
        return Topic.RESULTS
    is_other = _KNOWN_LANGUAGE.search(unaccented(text)) and not is_of_play
    is_other = is_other and not (SERIOUS.search(plain) and _THE_EVENT.search(plain))
    return Topic.OTHER if is_other else Topic.UNKNOWN
