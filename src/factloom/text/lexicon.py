"""What is known of a word before any corpus is read: its shape, and the closed classes of English.

Other languages are tokenised and matched in full. They lose only what these classes give:
negation, lists, pronouns, month names and the trimming of a sentence's first word.
"""

from collections import defaultdict
from itertools import product
from typing import Any

# Shapes. The low two bits are the letter case, and the index stores them with each word.
LOWER, TITLE, UPPER, MIXED = 0, 1, 2, 3
CASE = 3
WORD = 1 << 2  # letters or digits, not punctuation
NUMBER = 1 << 3
YEAR = 1 << 4
DAY = 1 << 5  # 1 to 31, or 1st to 31st
INITIAL = 1 << 6  # one capital letter
DOTTED = 1 << 7  # ends in its own full stop, as U.S. does

# Classes.
FUNCTION = 1 << 8
NEGATION = 1 << 9
ABBREVIATION = 1 << 10  # its full stop rarely ends a sentence
PARTICLE = 1 << 11  # stands between the capitalised words of one name
HEAD = 1 << 12  # a name that ends so far in this goes on with "of" or "for"
ROLE = 1 << 13  # stands before a person's name, and is no part of it
MONTH = 1 << 14
UNIT = 1 << 15
MAGNITUDE = 1 << 16
CURRENCY = 1 << 17
CONJUNCTION = 1 << 18
SINGULAR_VERB = 1 << 19
PERSON_PRONOUN = 1 << 20
THING_PRONOUN = 1 << 21
DETERMINER = 1 << 22
OF = 1 << 23
THE = 1 << 24
COMMA = 1 << 25
PERIOD = 1 << 26
TERMINATOR = 1 << 27
HYPHEN = 1 << 28
POSSESSIVE = 1 << 29
OPENING = 1 << 30  # punctuation after which a capital letter proves nothing
CLOSING = 1 << 31
FOR = 1 << 32
TIGHT_JOINER = 1 << 33  # joins a name only when it has no space around it
COPULA = 1 << 34
COMPANY = 1 << 35  # closes a firm's name
TOKEN = 1 << 36  # set on every token, so that only an empty position has no flags
QUOTE = 1 << 37
NUMBERED = 1 << 38  # a name that ends so far in this goes on with a number
EPITHET = 1 << 39  # follows a name and "the"
CONTRACTION = 1 << 40  # a pronoun with its verb, which starts no name even as I'm
WEEKDAY = 1 << 41
PLACE_PREFIX = 1 << 42  # makes one place's name from another's, as in New Vestia
LEADING_DIGIT = 1 << 43  # as in the 40m of £40m
MINUS = 1 << 44
AMPERSAND = 1 << 45
SUFFIX = 1 << 46  # a short word that makes an adjective of a name, as in Oslo-based
RANK = 1 << 47  # stands before a person's name, and is often written as part of it
KIND = 1 << 48  # a noun that closes a name even in lower case, as in the Venn effect
OWNER = 1 << 49  # its possessive is inside a name, as in Women's Cup
OWNED = 1 << 50  # closes a name that opens with a possessive
BODY = 1 << 51  # a HEAD that is named for its fields, as the Board of Roads and Rivers is
NUMERAL = 1 << 52
APOSTROPHE = 1 << 53
PLACE = 1 << 54  # closes a name, and what stands before it is a name too
REGION = 1 << 55  # opens a name, and what follows it is a name too

# Small classes that share no word are numbered within four bits: `word & CUE == VERSUS`.
CUE = 15 << 56
VERSUS = 1 << 56
NUMBER_SIGN = 2 << 56  # its full stop stands before a number, as in No. 5
DATED = 3 << 56  # a name that ends so far in this goes on with a year
BEFORE_TIME = 4 << 56
TIME_OF_DAY = 5 << 56
FIRM_SUFFIX = 6 << 56  # closes a firm's name even in lower case
DOMAIN = 7 << 56  # closes the name of a web site
AMBIGUOUS_ABBREVIATION = 8 << 56  # also a word, or often the last of its sentence
GENERATION = 9 << 56  # closes a person's name, even after a comma
SAINT = 10 << 56  # opens the name of a place or body that keeps its possessive

# Shapes of a word's ending.
ENDS_IN_S = 1 << 60
DEMONYM = 1 << 61  # ends as Danish, Chinese and Indian do

ARTICLES = ("a", "an")
MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(MONTHS.split(), 1)
    for spelling in (name, name[:3], "sept" if number == 9 else name)
}

_MEMBERS = {
    FUNCTION: """a about above according across after afterwards again against all almost along
        already also although always am amid among an and another any anyone are around as at be
        because been before behind being below beneath beside besides between beyond both but by can
        could currently despite did do does during each earlier either elsewhere especially even
        eventually ever every everyone except few finally following for formerly from further
        furthermore had has have having he hence her here hers him his how however i if in including
        indeed initially inside instead into is it its just last later like many me meanwhile might
        more moreover most much must my near nearly neither never nevertheless next no none nor not
        nothing now of off often on once one only or originally other others otherwise our out
        outside over per perhaps previously rather recently several shall she should since so some
        someone sometimes soon still subsequently such than that the their them then there
        thereafter therefore these they this those though three through throughout thus to today
        together too toward towards two under unless unlike until up upon usually very via was we
        were what when whenever where whereas whether which while who whom whose why with within
        without would yes yesterday yet you your""",
    NEGATION: "not no never neither nor cannot without n't deny denies denied",
    ABBREVIATION: """adm apr approx assn aug ave brig bros ca capt cf cmdr co col corp dec dept dr
        ed eds feb fig fr ft gen gov hon inc jan jr jul jun lt ltd maj messrs mr mrs ms mt nos nov
        oct op pp pres prof rep rev sen sep sept sgt sr st ste v vol vs""",
    PARTICLE: """& aan af al am au bei ben bin da das de degli dei del della den der des di do dos
        du el es ibn im la las le les los op sur ten ter upon van von y zu à""",
    HEAD | BODY: """academy administration agency association board bureau center centre college
        commission committee council department faculty foundation institute institution journal
        ministry museum office school society""",
    HEAD: """act advancement archbishop archdiocese army assembly award bank battle bay bishop
        borough cathedral chamber church city commonwealth conference congregation congress
        convention count countess county court diocese district duchess duchy duke earl empire
        endowment federation front fund government gulf hall history hotel house island islands isle
        kingdom league library marquess medal order organisation organization parliament party
        prince princess principality prize province railroad railway republic sea state states
        strait treaty union university war""",
    ROLE: """actor actress admiral ambassador astronaut ceo chairman chairwoman chancellor colonel
        commander commissioner congressman congresswoman corporal detective director dr executive
        governor hon lieutenant mayor minister mr mrs ms officer premier president producer prof
        professor rabbi rep representative rev reverend secretary sen senator senators sergeant
        sheriff sir spokesman spokeswoman""",
    RANK: """abbot archbishop archduke baron baroness bishop brigadier caliph capt captain cardinal
        col commodore count countess dame doctor duchess duke emir emperor empress father gen
        general generals judge king lady lord lt maharaja maj major marshal pharaoh pope prince
        princess queen saint sheikh sultan tsar viceroy""",
    KIND: """algorithm alphabet amendment architecture calendar class conjecture constant crater
        crisis cuisine culture cycle dialect disease doctrine dynasty effect empire equation
        equations era language languages law lemma literature massacre method motorway mythology
        paradox period principle railway reaction saga scale script syndrome theorem theory
        transform""",
    OWNER: "children king men people queen women year",
    OWNED: """choice club conjecture constant cup day disease equation equations eve guide hospital
        law lemma paradox principle service services syndrome theatre theorem""",
    PLACE: "airport bay college county district island province region river university valley",
    REGION: "ancient central eastern greater lower northern southern upper western",
    PLACE_PREFIX: "east great new north old south west",
    DEMONYM: "czech dutch french german greek irish israeli soviet swiss thai welsh",
    AMPERSAND: "&",
    DOMAIN: "com net org",
    DATED: "act",
    SAINT: "saint st",
    GENERATION: "jr sr",
    VERSUS: "v vs",
    NUMBER_SIGN: "no nos op vol",
    NUMERAL: "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi",
    APOSTROPHE: "' ’",
    TIME_OF_DAY: "morning afternoon evening night",
    AMBIGUOUS_ABBREVIATION: "al esp etc feat ibid incl resp viz",
    NUMBERED: """channel chapter division flight formula grade highway interstate level line model
        phase radio route series top type vol""",
    EPITHET: "bold confessor conqueror elder first great second terrible third wise younger",
    COMPANY: "ab ag co corp cos gmbh inc llc ltd nv plc sa sons",
    FIRM_SUFFIX: "plc ltd inc",
    WEEKDAY: "monday tuesday wednesday thursday friday saturday sunday",
    MINUS: "- −",
    BEFORE_TIME: "in last next since until",
    SUFFIX: """area based born bound bred built class elect era esque free grown held ish led level
        like made mile named only owned paid rich ruled run size sized style type wide year""",
    MONTH: " ".join(MONTH_NUMBERS),
    UNIT: """% ° acre acres barrels cent cents centimeters centimetres cm cts dlr dlrs dollar
        dollars eur euro euros feet foot ft g gallons gb gbp ghz grams gw ha hectares hz inch inches
        kg khz kilogram kilograms kilometer kilometers kilometre kilometres km km2 km² kw kwh lb lbs
        liters litres m m2 m² m³ mb meter meters metre metres mg mhz mi mile miles ml mm mph mw
        ounces oz pct percent pounds rupees ton tonne tonnes tons usd yards yd yen yuan""",
    MAGNITUDE: "hundred thousand million billion trillion mln bln bn lakh crore",
    CURRENCY: "$ € £ ¥ ₹ ₩ ₽",
    CONJUNCTION: "and or",
    SINGULAR_VERB: "is was has does",
    COPULA: "is was are were",
    PERSON_PRONOUN: "he she his her",
    THING_PRONOUN: "it its",
    DETERMINER: "the a an",
    OF: "of",
    FOR: "for",
    THE: "the",
    COMMA: ", ， 、",
    PERIOD: ".",
    TERMINATOR: ". ! ? 。 ！ ？ । ॥ ؟ ۔",
    HYPHEN: "-",
    TIGHT_JOINER: "- /",
    POSSESSIVE: "'s",
    QUOTE: '" “ ” « »',
    OPENING: "\" ' “ ‘ « „ ( [ : * •",
    CLOSING: "\" ' ” » ) ] 」 』 ）",
}

_PRONOUNS = "i you he she it we they"
_NEGATED_STEMS = "is are was were has have had do does did could would should ca wo"

_CLASSES: dict[str, int] = defaultdict(int)
for _class, _words in _MEMBERS.items():
    for _word in _words.split():
        _CLASSES[_word] |= _class
for _verb in _NEGATED_STEMS.split():
    _CLASSES[f"{_verb}n't"] = FUNCTION | NEGATION
for _pronoun, _ending in product(_PRONOUNS.split(), ("m", "re", "ve", "d", "ll")):
    _CLASSES[f"{_pronoun}'{_ending}"] = FUNCTION | CONTRACTION

CLASSES_OF_TERM = dict(_CLASSES)


# A piece of a date or an amount says no more of a relation than a function word does.
_NO_CONTENT = FUNCTION | NUMBER | MONTH | WEEKDAY | MAGNITUDE


def is_content(term: str) -> bool:
    is_word = term[:1].isalpha() and (len(term) > 1 or not term.isascii())
    return is_word and are_content(CLASSES_OF_TERM.get(term, 0) | WORD)


def are_content(flags: Any) -> Any:
    """Of one word's flags, or of an array of them."""
    return flags & (WORD | _NO_CONTENT) == WORD
