"""The words that common inline templates show. A dump does not say, so this table does."""

import re
from collections.abc import Callable
from functools import lru_cache

from factloom.sources.marked import CLOSE, HOLE, Marker, without_links
from factloom.sources.mediawiki.arguments import Arguments
from factloom.sources.mediawiki.inline import BREAK, PIPE
from factloom.sources.wiki import normal_title

Renderer = Callable[[Arguments, Marker], str]

# Templates that are no part of a sentence, wherever they stand.
UNSHOWN = re.compile(
    r"#|cit(?:e|ation)|sfn|harv|efn|ref|note|rp?$|cn$|fn|ipac|ipa-|respell|pron|audio|listen|coord"
    r"|flag ?icon|flagdeco|anchor|main|see |further|about|for$|redirect|defaultsort|displaytitle"
    r"|clarif|dubious|fact$|who|when$|dead link|webarchive|legend|colou?r ?box|nts?h|hs$|hid"
    r"|increase|decrease|steady|inflation|(?:div )?col\b|multiple|external|quote box|nav|portal"
    r"|.*(?:image|icon$|sidebar|needed|cite|map)"
)
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MONTH_OF_NUMBER = {str(number): month for number, month in enumerate(_MONTHS, 1)}
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")
_RANGE_WORDS = {"-": "–", "–": "–", "x": " × ", "+/-": " ± ", "to(-)": " to ", "and(-)": " and "}
_RANGE_WORDS |= {word: f" {word} " for word in ("to", "and", "or", "by", "×")}
_UNITS = {"C": "°C", "F": "°F", "sqmi": "sq mi", "sqft": "sq ft", "cuft": "cu ft"}
_UNITS |= {
    f"{prefix}{code}{rate}": f"{scale}{unit}{per}"
    for code, unit in (("oilbbl", "barrels"), ("cuft", "cu ft"), ("USgal", "US gal"))
    for prefix, scale in (("", ""), ("M", "million "), ("G", "billion "), ("T", "trillion "))
    for rate, per in (("", ""), ("/d", " per day"))
}
_SCALED_UNIT = re.compile(r"e(3|6|9|12)(?=\D)")
_SCALES = {"3": "thousand ", "6": "million ", "9": "billion ", "12": "trillion "}


def _date(arguments: Arguments, _: Marker) -> str:
    iso = _ISO_DATE.fullmatch(arguments.at(1))
    year, month, day = iso.groups("") if iso else (arguments.at(n) for n in (1, 2, 3))
    if not year.isdecimal():
        return year or HOLE  # already in words
    month = _MONTH_OF_NUMBER.get(month.lstrip("0"), "" if month.isdecimal() else month)
    return " ".join(filter(None, (month and day.lstrip("0"), month, year)))


def _as_of(arguments: Arguments, marker: Marker) -> str:
    words = "" if "bare" in arguments.named else "as of " if "lc" in arguments.named else "As of "
    return arguments.named.get("alt") or words + _date(arguments, marker)


def _measure(arguments: Arguments, _: Marker) -> str:
    """The quantity as its author gave it, without the conversion."""
    shown, at = arguments.at(1), 2
    while arguments.at(at) in _RANGE_WORDS:
        shown += _RANGE_WORDS[arguments.at(at)] + arguments.at(at + 1)
        at += 2
    unit = _SCALED_UNIT.sub(lambda scale: _SCALES[scale[1]], arguments.at(at))
    shown += f" {_UNITS.get(unit, unit)}"
    if arguments.at(at + 1)[:1].isdigit() and arguments.at(at + 2).isalpha():  # 5 ft 11 in
        shown += f" {arguments.at(at + 1)} {arguments.at(at + 2)}"
    return shown


def _value(arguments: Arguments, _: Marker) -> str:
    power = f"×10^{arguments.named['e']}" if "e" in arguments.named else ""
    unit = arguments.named.get("u") or arguments.named.get("ul", "")
    return f"{arguments.at(1)}{power} {unit}".strip()


def _with_units(arguments: Arguments, _: Marker) -> str:
    units = ("m", "cm", "ft", "in", "kg", "lb", "h", "s")
    return " ".join(f"{value} {unit}" for unit, value in arguments.named.items() if unit in units)


def _fraction(arguments: Arguments, _: Marker) -> str:
    *whole, top, bottom = ["1"] * (2 - len(arguments.positional)) + arguments.positional
    return " ".join([*whole, f"{top}/{bottom}"])


def _list(arguments: Arguments, _: Marker) -> str:
    # The newline lets an item that begins with "*" be read as a bullet.
    items = (f"\n{item}" if item.startswith(("*", "#")) else item for item in arguments.positional)
    return BREAK + BREAK.join(items) + BREAK


def _quotation(arguments: Arguments, _: Marker) -> str:
    words = arguments.named.get("text") or arguments.named.get("quote") or arguments.at(1)
    return BREAK + words + BREAK


def _last(arguments: Arguments, _: Marker) -> str:
    return arguments.named.get("text") or "".join(arguments.positional[-1:])


def _joined(arguments: Arguments, _: Marker) -> str:
    return "".join(arguments.positional)


def _phonetic(arguments: Arguments, _: Marker) -> str:
    """Alone, the symbols are the topic; after a language code they say how to speak a name."""
    return arguments.at(1) if len(arguments.positional) == 1 else HOLE


def _link(target: str, label: str, marker: Marker) -> str:
    title = normal_title(without_links(target))
    return f"{marker.opening(title)}{without_links(label or target)}{CLOSE}" if title else HOLE


def _country(arguments: Arguments, marker: Marker) -> str:
    return _link(arguments.at(1), arguments.named.get("name", ""), marker)


def _page_in_another_language(arguments: Arguments, marker: Marker) -> str:
    has_language_first = len(arguments.at(1)) == 2 and arguments.at(1).islower()
    return _link(arguments.at(1 + has_language_first), arguments.named.get("lt", ""), marker)


def _sorted_name(arguments: Arguments, marker: Marker) -> str:
    name = f"{arguments.at(1)} {arguments.at(2)}".strip()
    return name if "nolink" in arguments.named else _link(arguments.at(3) or name, name, marker)


def _ship(prefix: str) -> Renderer:
    return lambda arguments, _: f"{prefix} {arguments.at(1)}"


def _form(form: str) -> Renderer:
    return lambda arguments, _: form.format("", *arguments.positional, "", "", "")


# Names, parted by commas, and what they show: {1} is the first argument.
_SHOWN: dict[str, str | Renderer] = {
    "birth date,birth date and age,bda,dob,death date,death date and age,dda,start date,end date,"
    "start date and age,end date and age,film date,release date,dts,date,birth-date,death-date,"
    "birth-date and age,death-date and age,start-date,end-date": _date,
    "as of": _as_of,
    "convert,cvt": _measure,
    "val": _value,
    "height,weight,duration": _with_units,
    "frac,sfrac,fraction": _fraction,
    "plainlist,plain list,flatlist,flat list,hlist,ubl,ubil,unbulleted list,bulleted list,"
    "ordered list,collapsible list,vunblist,cslist": _list,
    "columns-list,div col list": lambda arguments, marker: f"\n{_last(arguments, marker)}\n",
    "quote,blockquote,cquote,quotation,bquote,poem quote": _quotation,
    "lang,transl,transliteration,script,color,colour,font color,resize,sort,longitem,url": _last,
    "chem,linktext,not a typo,proper name,sic": _joined,
    "ipa": _phonetic,
    "flag,flagu,flagcountry,flag country,flagathlete,fb,fbw,ru,cr,bk,ih": _country,
    "ill,interlanguage link,interlanguage link multi": _page_in_another_language,
    "sortname": _sorted_name,
    "uss": _ship("USS"),
    "hms": _ship("HMS"),
    "ship": "{1} {2}",
    "nowrap,nobr,small,smaller,big,larger,nobold,noitalic,em,strong,sub,sc,smallcaps,center,"
    "abbr,tooltip,math,mvar,var,code,formatnum,nts,format price,lc,uc,nihongo,native name,vanchor,"
    "marriage,birth year and age,death year and age,lang-": "{1}",
    "sup": "<sup>{1}</sup>",
    "langx,audio": "{2}",
    "nuclide,nuclide2,simplenuclide,simplenuclide2": "{1}-{2}",
    "circa,c.": "c. {1}",
    "floruit,fl.": "fl. {1}",
    "nee,née": "née {1}",
    "us$,usd": "US${1}",
    "gbp,£": "£{1}",
    "euro,€": "€{1}",
    "isbn": "ISBN {1}",
    "e": "×10^{1}",
    "angbr": "⟨{1}⟩",
    "eqm": "⇌",
    "numero": "No. {1}",
    "yes,ya": "Yes",
    "no,na": "No",
    "won": "Won",
    "nom,nominated": "Nominated",
    "nbsp,sp,space,spaces,thinsp": " ",
    "ndash,en dash,endash": "–",
    "mdash,em dash,emdash,mdashb": "—",
    "snd,snds,spnd,spaced ndash,spaced en dash,dash": " – ",
    "·,•,dot,middot,bull": " · ",
    "br,break,clear,-": BREAK,
    "',`": "&#39;",
    "'s": "&#39;s",
    "'\",' \"": '&#39;"',
    "\"',\" '": '"&#39;',
    "-','-": "&#39;",
    '-","-': '"',
    "=": "&#61;",
    "!!": PIPE * 2,
    "end,s-end,end box,!)": f"\n{PIPE}}}}}\n",
}
_RENDERERS = {
    name: _form(shown) if isinstance(shown, str) else shown
    for names, shown in _SHOWN.items()
    for name in names.split(",")
}


@lru_cache(maxsize=1 << 12)
def renderer_of(name: str) -> Renderer | None:
    """By lower-case name. A name that ends in "-" stands for a family, such as lang-de."""
    family, dash, _ = name.partition("-")
    return _RENDERERS.get(name) or (_RENDERERS.get(family + dash) if family.isalpha() else None)
