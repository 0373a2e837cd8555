"""Decides, after each capitalised word, whether its name goes on, and over which words."""

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper
from factloom.mentions import kinds
from factloom.text import lexicon as lx

_LONGEST_SYLLABLE = 5  # letters
_LONGEST_NICKNAME = 3  # words
_LONGEST_NUMBERING = 4  # digits
_NO_EPITHET = lx.FUNCTION | lx.MONTH | lx.WEEKDAY | lx.ENDS_IN_S
_TRIMMED = lx.FUNCTION | lx.THE  # any function word but The is left off a name that it opens


@kernel_helper
def _is_tight(starts: Array, ends: Array, at: int) -> bool:
    """Whether this token has no space on either side."""
    return starts[at] == ends[at - 1] and starts[at + 1] == ends[at]


@kernel_helper
def _is_plain_word(word: int) -> bool:
    return word & (lx.WORD | lx.CASE | lx.NUMBER | lx.LEADING_DIGIT) == lx.WORD


@kernel_helper
def _closes_with(flags: Array, at: int, most: int, classes: int) -> bool:
    """Whether one of the next few capitalised words is of these classes."""
    for word in range(at, at + most):
        if not flags[word] & lx.CASE:
            break
        if flags[word] & classes:
            return True
    return False


@kernel_helper
def _numbering(flags: Array, starts: Array, ends: Array, values: Array, end: int) -> int:
    """How many tokens of numbering follow a name so far, as in Route 66, IL-22 and Vol. 2."""
    last, joint = int(flags[end - 1]), int(flags[end])
    at = end + 1 if joint & (lx.HYPHEN | lx.PERIOD | lx.OF) else end
    if (
        values[at] == kinds.YEAR
        and last & lx.CUE == lx.DATED
        and not joint & (lx.HYPHEN | lx.PERIOD)
    ):
        return at + 1 - end
    if values[at] != kinds.NUMBER or not flags[at] & lx.NUMBER or joint & lx.OF:
        return 0
    if joint & lx.HYPHEN:
        return 2 if _is_tight(starts, ends, end) else 0
    if joint & lx.PERIOD:
        return 2 if last & lx.CUE == lx.NUMBER_SIGN else 0
    if last & lx.NUMBERED:
        return 1
    if last & (lx.FUNCTION | lx.MONTH | lx.COMPANY) or not flags[end - 2]:
        return 0
    # Apollo 9 flew, but we gave Korva 9 goats, and Korva 9-1.
    after = int(flags[at + 1])
    is_label = last & lx.CASE != lx.TITLE or flags[end - 2] & lx.THE
    counts = _is_plain_word(after) and (after & lx.ENDS_IN_S or not is_label)
    is_free = not after & lx.WORD and starts[at + 2] == ends[at + 1] and flags[at + 2] & lx.NUMBER
    if is_free or after & (lx.CASE | lx.NUMBER | lx.HYPHEN) or (counts and not after & lx.FUNCTION):
        return 0
    return 1 if ends[at] - starts[at] <= _LONGEST_NUMBERING else 0


@kernel_helper
def _ending(flags: Array, starts: Array, ends: Array, start: int, end: int) -> int:
    """How many tokens in lower case close a name: Fenwick plc, Han Ji-min, the Venn effect."""
    last, joint, after = int(flags[end - 1]), int(flags[end]), int(flags[end + 1])
    if joint & lx.CASE or (last & lx.FUNCTION and end - start == 1):
        return 0
    if joint & lx.CUE == lx.FIRM_SUFFIX or (joint & lx.KIND and flags[start - 1]):
        return 1
    if joint & lx.PERIOD:
        return 2 if after & lx.CUE == lx.DOMAIN and _is_tight(starts, ends, end) else 0
    if joint & lx.POSSESSIVE:
        return 2 if after & lx.KIND and after & lx.OWNED and not after & lx.CASE else 0
    if not (joint & lx.HYPHEN and _is_tight(starts, ends, end) and _is_plain_word(after)):
        return 0
    if after & lx.KIND:  # Tarn-class
        return 2
    if after & lx.SUFFIX or flags[end + 2] & lx.HYPHEN:
        return 0
    if last & lx.INITIAL:  # X-ray
        return 2
    is_short = max(ends[end + 1] - starts[end + 1], ends[end - 1] - starts[end - 1])
    is_given_name = end - start > 1 and last & lx.CASE == flags[end - 2] & lx.CASE == lx.TITLE
    return 2 if is_given_name and is_short <= _LONGEST_SYLLABLE else 0


@kernel_helper
def _takes_of(flags: Array, start: int, end: int) -> bool:
    """The Tower of Ulm, Olav II of Ulm and Olav of Ulm are one name, and Bo Lind of Ulm two."""
    last, words = int(flags[end - 1]), end - start - (1 if flags[start] & lx.THE else 0)
    if last & (lx.HEAD | lx.ROLE) or (last & lx.NUMERAL and words > 1):
        return True
    if last & (lx.COMPANY | lx.FUNCTION | lx.MONTH):
        return False
    if (flags[start - 1] | flags[start]) & lx.THE:
        # The Tarn Owls of the League are two names, and the Tarn Player of the Year one.
        has_article = flags[end + 1] & (lx.THE | lx.CASE) == lx.THE
        return words <= (1 if has_article and not flags[end + 2] & lx.OWNER else 2)
    is_sure_name = flags[start - 1] != 0 and last & lx.CASE == lx.TITLE
    return (words == 1 and is_sure_name) or (words == 2 and flags[start] & lx.RANK != 0)


@kernel_helper
def _is_owner(flags: Array, start: int, end: int) -> bool:
    """Whether a possessive is inside the name, as in Heck's Inc, and not as in Peru's Ada Venn."""
    if flags[end + 1] & (lx.HEAD | lx.COMPANY | lx.OWNED) or flags[end - 1] & lx.OWNER:
        return not flags[end - 1] & lx.FUNCTION
    if flags[start] & lx.CUE == lx.SAINT and end - start <= 3:
        return True
    return end - start == 1 and _closes_with(flags, end + 1, 2, lx.OWNED)


@kernel_helper
def _lists_fields(flags: Array, start: int, end: int) -> bool:
    """The Board of Roads and Rivers, but not the Board of Roads and Tarn College."""
    if end - start < 3 or not (flags[end - 3] & lx.BODY and flags[end - 2] & (lx.OF | lx.FOR)):
        return False
    is_one_word = flags[end + 1] & lx.CASE == lx.TITLE and not flags[end + 2] & (lx.CASE | lx.OF)
    return is_one_word and not flags[end + 1] & (lx.FUNCTION | lx.ROLE)


@kernel_helper
def _ends_office(flags: Array, end: int) -> bool:
    """Secretary of State Ada Venn is two names, and Director of State Roads Board one."""
    if not (flags[end - 2] & lx.OF and flags[end - 3] & lx.ROLE and flags[end + 1] & lx.CASE):
        return False
    is_body = _closes_with(flags, end, 4, lx.HEAD | lx.PLACE | lx.COMPANY)
    return flags[end - 1] & lx.HEAD != 0 and not is_body


@kernel_helper
def _is_one_firm(flags: Array, end: int) -> bool:
    """Tarn Gas and Light Co, but not Tarn Inc and Brinex Co."""
    if not flags[end + 1] & lx.CASE or flags[end - 1] & (lx.COMPANY | lx.FUNCTION):
        return False
    return flags[end + 2] & lx.COMPANY != 0 and flags[end + 2] & lx.CASE != 0


@kernel_helper
def _after_tight_mark(flags: Array, end: int) -> int:
    last, after = int(flags[end - 1]), int(flags[end + 1])
    if flags[end] & lx.HYPHEN:
        is_small_word = after != 0 and not after & lx.CASE  # 0 is the end of the sentence
        return end + 3 if is_small_word and flags[end + 2] & lx.HYPHEN else end + 1
    is_code = last & after & lx.CASE == lx.UPPER
    return end + 1 if is_code or _closes_with(flags, end + 1, 3, lx.COMPANY) else 0


@kernel_helper
def _after_nickname(flags: Array, starts: Array, ends: Array, end: int) -> int:
    """The Venn of Ada "Red" Venn."""
    close = end + 1
    while flags[close] & lx.CASE and close - end <= _LONGEST_NICKNAME:
        close += 1
    is_quoted = starts[end + 1] == ends[end] and starts[close] == ends[close - 1]
    return close + 1 if close > end + 1 and is_quoted and flags[close] & lx.QUOTE else 0


@kernel_helper
def _next_word(flags: Array, starts: Array, ends: Array, start: int, end: int) -> int:
    """Where the name's next capitalised word would stand, or 0 if nothing joins one to it."""
    last, joint, after = int(flags[end - 1]), int(flags[end]), int(flags[end + 1])
    if not joint & lx.CASE and joint & (lx.OF | lx.FOR):
        joins = _takes_of(flags, start, end) if joint & lx.OF else last & lx.HEAD != 0
        return (end + 2 if after & lx.THE and not after & lx.CASE else end + 1) if joins else 0
    if last & lx.ROLE:  # no part of the name that follows, unless that is the Premier League
        word = end + 1 if joint & (lx.PERIOD | lx.HYPHEN) else end
        is_office = flags[word] & (lx.HEAD | lx.RANK) and not flags[word + 1] & lx.CASE
        return word if flags[word] & lx.ROLE or (is_office and not last & lx.ABBREVIATION) else 0
    if joint & lx.CASE:  # but: In March Brinex hired
        is_time = (
            last & lx.MONTH and end == start + 1 and flags[start - 1] & lx.CUE == lx.BEFORE_TIME
        )
        return 0 if is_time or _ends_office(flags, end) else end
    if joint & lx.PERIOD:
        is_glued = _is_tight(starts, ends, end) and ends[end - 1] - starts[end - 1] <= 2  # Ph.D
        return end + 1 if last & (lx.INITIAL | lx.ABBREVIATION) or is_glued else 0
    if joint & lx.TIGHT_JOINER:
        return _after_tight_mark(flags, end) if _is_tight(starts, ends, end) else 0
    if joint & lx.PARTICLE and not last & joint & lx.FUNCTION:
        is_pair = joint & lx.AMPERSAND and end - start == 2 and flags[end + 2] & lx.CASE
        if is_pair and not _closes_with(flags, end + 1, 3, lx.HEAD | lx.COMPANY):
            return 0  # Ada Venn & Bo Lind
        is_double = after & (lx.PARTICLE | lx.HYPHEN | lx.APOSTROPHE) and not after & lx.CASE
        is_double = is_double or (joint & lx.AMPERSAND and after & (lx.THE | lx.CASE) == lx.THE)
        return end + 2 if is_double else end + 1
    if joint & lx.CONJUNCTION and end - start == 1 and flags[start - 1] & lx.THE:
        is_body = after & lx.CASE == lx.TITLE and not (last | after) & (lx.HEAD | lx.DEMONYM)
        if is_body and _closes_with(flags, end + 2, 2, lx.HEAD):  # the Roads and Rivers Board
            return end + 1
    if joint & lx.CONJUNCTION and (_lists_fields(flags, start, end) or _is_one_firm(flags, end)):
        return end + 1
    if joint & lx.CUE == lx.VERSUS and after & lx.PERIOD:  # Venn v. Lind
        return end + 2
    if joint & (lx.CONJUNCTION | lx.COMMA):
        closes = after & lx.COMPANY or (joint & lx.COMMA and after & lx.CUE == lx.GENERATION)
        return end + 1 if closes and after & lx.CASE == lx.TITLE else 0
    if joint & lx.POSSESSIVE:
        return end + 1 if _is_owner(flags, start, end) else 0
    if joint & lx.APOSTROPHE:
        is_plural = last & lx.ENDS_IN_S and starts[end] == ends[end - 1]
        return end + 1 if is_plural and after & (lx.HEAD | lx.OWNED) else 0
    if joint & lx.THE:  # Olav the Stout, but: gave Venn the Great Seal; In Ulm the Danes won
        is_alone = end - start == 1 and flags[start - 1] and flags[start - 2]
        is_epithet = after & lx.EPITHET or (is_alone and not (last | after) & _NO_EPITHET)
        return end + 1 if is_epithet and not flags[end + 2] & (lx.CASE | lx.THE) else 0
    if joint & lx.QUOTE and not last & lx.FUNCTION:
        return _after_nickname(flags, starts, ends, end)
    return 0


@kernel_helper
def _goes_on(flags: Array, values: Array, at: int) -> bool:
    """Whether this word can be a later word of a name."""
    if not flags[at] & lx.CASE:
        return False
    if flags[at] & lx.WEEKDAY:  # Black Friday, but not hired Sam Fox Friday
        return not flags[at - 2] & lx.CASE and not flags[at - 1] & lx.COMPANY
    return values[at] != kinds.DATE


@kernel
def measure_joints(flags: Array, starts: Array, ends: Array, values: Array, steps: Array) -> None:
    """Fills in, at a name's last word so far, by how many tokens the name grows.

    `values` has the kind of the value that starts at each position.
    """
    start = reached = 0
    for at in range(1, len(flags) - 1):
        if not flags[at] & lx.CASE and at != reached:
            continue
        end = at + 1
        if at > reached or (at == start + 1 and flags[start] & _TRIMMED == lx.FUNCTION):
            start = at
        step = _numbering(flags, starts, ends, values, end)
        if not step and flags[at] & lx.CASE:
            step = _ending(flags, starts, ends, start, end)
        if not step and (flags[at] & (lx.CASE | lx.NUMBER)):
            word = _next_word(flags, starts, ends, start, end)
            step = word - at if word and _goes_on(flags, values, word) else 0
        steps[at], reached = step, max(reached, at + step)
