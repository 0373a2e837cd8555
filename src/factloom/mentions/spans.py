"""Finds where each mention starts and ends: given spans, the title, values and capitalised runs."""

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper
from factloom.mentions import kinds
from factloom.text import lexicon as lx

_LONGEST_NAME = 14  # tokens; a longer run of capitals is shouting, and is cut into pieces
_LONGEST_SYLLABLE = 5  # letters


@kernel_helper
def _touches(starts: Array, ends: Array, at: int) -> bool:
    """Whether no space parts this token from the one before."""
    return starts[at] == ends[at - 1]


@kernel_helper
def _date_end(flags: Array, starts: Array, ends: Array, at: int) -> int:
    """Where a date that starts here ends, or 0."""
    if flags[at] & lx.YEAR:
        is_dashed = flags[at + 1] & flags[at + 3] & lx.HYPHEN and ends[at + 4] - starts[at] == 10
        return at + 5 if is_dashed and flags[at + 2] & flags[at + 4] & lx.DAY else 0
    month = at
    if flags[at] & lx.DAY:
        month += 2 if flags[at + 1] & (lx.OF | lx.HYPHEN) else 1
    if not (flags[month] & lx.MONTH and flags[month] & lx.CASE):
        return 0
    end = month + 1
    if flags[end] & lx.PERIOD and flags[end + 1] & lx.NUMBER:
        end += 1
    has_day = month > at
    if not has_day and flags[end] & lx.DAY:
        has_day, end = True, end + 1
    if flags[end] & lx.YEAR:
        return end + 1
    if has_day and flags[end] & (lx.COMMA | lx.HYPHEN) and flags[end + 1] & lx.YEAR:
        return end + 2
    return end if has_day else 0


@kernel_helper
def _value(flags: Array, starts: Array, ends: Array, at: int) -> tuple[int, int]:
    """The end and kind of a date or amount that starts here; the end is 0 if there is none."""
    if flags[at] & lx.WEEKDAY and flags[at] & lx.CASE:  # but the Sunday Times is a name
        opens_name = flags[at + 1] & lx.CASE and flags[at - 1] & (lx.THE | lx.OPENING)
        return (0, 0) if opens_name else (at + 1, kinds.DATE)
    end = _date_end(flags, starts, ends, at) if flags[at] & (lx.NUMBER | lx.DAY | lx.MONTH) else 0
    if end:
        return end, kinds.DATE
    number = at
    if flags[at] & lx.MINUS:
        is_sign = not (flags[at - 1] & lx.WORD and _touches(starts, ends, at))
        follows_number = flags[at - 1] & (lx.NUMBER | lx.CLOSING)  # a range, or a dash
        if not is_sign or follows_number or not _touches(starts, ends, at + 1):
            return 0, 0
        number += 1
    elif flags[at + 1] & lx.CURRENCY and flags[at] & lx.CASE and _touches(starts, ends, at + 1):
        number += 1  # US$
    is_money = flags[number] & lx.CURRENCY != 0
    number += is_money
    if not flags[number] & (lx.NUMBER | lx.LEADING_DIGIT * is_money):
        return 0, 0
    if flags[at] & lx.MINUS and flags[number] & lx.YEAR:
        return 0, 0
    end = number + 1
    if flags[end] & lx.MAGNITUDE:
        end += 1
    if flags[end] & lx.UNIT and flags[end] & lx.CASE != lx.TITLE:
        is_degree = not flags[end] & lx.WORD and _touches(starts, ends, end + 1)
        end += 2 if is_degree and flags[end + 1] & lx.INITIAL else 1
    if is_money or end - number > 1:
        return end, kinds.QUANTITY
    return end, kinds.YEAR if flags[at] & lx.YEAR else kinds.NUMBER


@kernel_helper
def _goes_on(flags: Array, starts: Array, ends: Array, at: int) -> bool:
    """Whether this word can be a later word of a name."""
    if not flags[at] & lx.CASE:
        return False
    if flags[at] & lx.WEEKDAY:  # Black Friday, but not hired Sam Fox Friday
        return not flags[at - 2] & lx.CASE and not flags[at - 1] & lx.COMPANY
    return not flags[at] & lx.MONTH or _date_end(flags, starts, ends, at) == 0


@kernel_helper
def _closes_quote(flags: Array, at: int) -> bool:
    """A comma or full stop may stand inside the quotation mark."""
    mark = at + 1 if flags[at] & (lx.COMMA | lx.PERIOD) else at
    return flags[mark] & lx.QUOTE != 0


@kernel_helper
def _quoted_title_end(flags: Array, starts: Array, ends: Array, start: int, limit: int) -> int:
    """Where a quotation that starts here ends, if it is capitalised as titles are; or else 0."""
    if not (flags[start - 1] & lx.QUOTE and _touches(starts, ends, start)):
        return 0
    for end in range(start + 1, min(limit, start + _LONGEST_NAME)):
        word = int(flags[end])
        if _closes_quote(flags, end):
            return end if flags[end - 1] & lx.CASE and _touches(starts, ends, end) else 0
        if not word & (lx.CASE | lx.FUNCTION | lx.PARTICLE | lx.POSSESSIVE | lx.HYPHEN):
            return 0
        if word & (lx.COPULA | lx.SINGULAR_VERB) and not word & lx.CASE:
            return 0  # "This is Tarn" is speech
    return 0


@kernel_helper
def _numbering(flags: Array, starts: Array, ends: Array, end: int) -> int:
    """How many tokens of numbering follow a name so far, as in Route 66 and IL-22."""
    last, is_dashed = int(flags[end - 1]), flags[end] & lx.HYPHEN != 0
    at = end + 1 if is_dashed else end
    if _value(flags, starts, ends, at) != (at + 1, kinds.NUMBER):
        return 0
    if is_dashed:
        is_code = last & lx.INITIAL or last & lx.CASE >= lx.UPPER
        return 2 if is_code and _touches(starts, ends, end) and _touches(starts, ends, at) else 0
    return 1 if last & lx.NUMBERED else 0


@kernel_helper
def _takes_of(flags: Array, start: int, end: int) -> bool:
    """People and firms take no article: the Tower of Ulm is one name, and Bo Lind of Ulm two."""
    has_article = (flags[start - 1] | flags[start]) & lx.THE != 0
    words = end - start - (1 if flags[start] & lx.THE else 0)
    return has_article and words <= 2 and not flags[end - 1] & lx.COMPANY


@kernel_helper
def _is_syllable(flags: Array, starts: Array, ends: Array, at: int) -> bool:
    """Whether this word, after a hyphen, ends a given name of two syllables, as in Han Ji-min."""
    is_short = max(ends[at] - starts[at], ends[at - 2] - starts[at - 2]) <= _LONGEST_SYLLABLE
    is_plain = flags[at] & (lx.WORD | lx.CASE | lx.NUMBER | lx.LEADING_DIGIT | lx.SUFFIX) == lx.WORD
    return is_short and is_plain and flags[at - 2] & lx.CASE == flags[at - 3] & lx.CASE == lx.TITLE


@kernel_helper
def _name_end(flags: Array, starts: Array, ends: Array, start: int, limit: int) -> int:
    """Where the capitalised name that starts here ends."""
    end = start + 1
    while True:
        last, joint, word = int(flags[end - 1]), int(flags[end]), end
        numbering = _numbering(flags, starts, ends, end)
        if numbering and end + numbering <= min(limit, start + _LONGEST_NAME):
            end += numbering
            continue
        if last & lx.ROLE:
            word += 1 if joint & lx.PERIOD else 0
            if not flags[word] & lx.ROLE:
                return end
        elif joint & lx.FIRM_SUFFIX and not joint & lx.CASE and end < limit:
            return end + 1
        elif joint & lx.CASE:
            if last & lx.MONTH and end == start + 1 and flags[start - 1] & lx.BEFORE_TIME:
                return end  # In March Brinex hired
        elif joint & lx.PERIOD:
            if not last & (lx.INITIAL | lx.ABBREVIATION):
                return end
            word += 1
        elif joint & lx.TIGHT_JOINER:
            if not (_touches(starts, ends, end) and _touches(starts, ends, end + 1)):
                return end
            if not joint & lx.HYPHEN and last & flags[end + 1] & lx.CASE != lx.UPPER:
                return end
            is_last = end + 2 <= limit and not flags[end + 2] & lx.HYPHEN
            if is_last and end - start > 1 and _is_syllable(flags, starts, ends, end + 1):
                return end + 2
            word += 3 if not flags[end + 1] & lx.CASE and flags[end + 2] & lx.HYPHEN else 1
        elif joint & lx.PARTICLE:
            word += 2 if flags[end + 1] & (lx.PARTICLE | lx.HYPHEN) else 1
            word -= 1 if word > end + 1 and flags[end + 1] & lx.CASE else 0
        elif joint & (lx.CONJUNCTION | lx.COMMA) and flags[end + 1] & lx.COMPANY:
            if flags[end + 1] & lx.CASE != lx.TITLE:
                return end
            word += 1
        elif joint & lx.POSSESSIVE and flags[end + 1] & (lx.HEAD | lx.COMPANY):
            word += 1
        elif joint & lx.THE and flags[end + 1] & lx.EPITHET:
            if flags[end + 2] & lx.CASE:  # gave Venn the Great Seal
                return end
            word += 1
        elif joint & lx.QUOTE and flags[end + 1] & lx.CASE:  # Ada "Red" Venn
            word = _quoted_title_end(flags, starts, ends, end + 1, min(limit, end + 4)) + 1
            if word == 1 or not flags[word - 1] & lx.QUOTE or last & lx.FUNCTION:
                return end
        elif (joint & (lx.OF | lx.FOR) and last & lx.HEAD) or (
            joint & lx.OF and _takes_of(flags, start, end)
        ):
            word += 2 if flags[end + 1] & lx.THE and not flags[end + 1] & lx.CASE else 1
        else:
            return end
        if word >= min(limit, start + _LONGEST_NAME) or not _goes_on(flags, starts, ends, word):
            return end
        end = word + 1


@kernel_helper
def _name_at(flags: Array, starts: Array, ends: Array, at: int, limit: int) -> tuple[int, int]:
    """The end and kind of a name that starts here; the end is 0 if there is none."""
    word, before = int(flags[at]), int(flags[at - 1])
    if not word & lx.CASE or word & lx.CONTRACTION:
        return 0, 0
    opens = before == 0 or before & lx.OPENING != 0
    end = _name_end(flags, starts, ends, at, limit)
    title_end = _quoted_title_end(flags, starts, ends, at, limit)
    if title_end >= max(end, at + 2):
        return title_end, kinds.NAME
    if word & lx.FUNCTION and word & lx.CASE == lx.TITLE:
        is_initial = word & lx.INITIAL and flags[at + 1] & lx.PERIOD and end > at + 1
        is_speech = before & lx.QUOTE and flags[end] & (lx.POSSESSIVE | lx.COMMA)  # "It's late"
        goes_on = flags[end] & lx.WORD or is_speech
        is_sentence = goes_on and (opens or word & (lx.INITIAL | lx.DETERMINER))
        is_quoted = before != 0 and (_closes_quote(flags, end) or not goes_on)
        if not is_initial and not is_quoted and (is_sentence if end == at + 1 else opens):
            return 0, 0
        if before == 0 and end == at + 1:
            return 0, 0
    if flags[end - 1] & lx.ROLE and flags[end - 1] & lx.ABBREVIATION:
        return 0, 0
    is_doubtful = before == 0 and word & lx.CASE == lx.TITLE and not flags[end - 1] & lx.COMPANY
    if (
        flags[end - 1] & lx.ABBREVIATION
        and flags[end] & lx.PERIOD
        and flags[end + 1]
        and end < limit
    ):
        end += 1  # the full stop of Inc. in mid-sentence
    return end, kinds.OPENER if is_doubtful else kinds.NAME


@kernel_helper
def _title_end(terms: Array, at: int, title_terms: Array, first: int, last: int) -> int:
    for offset in range(last - first):
        if terms[at + offset] != title_terms[first + offset]:
            return 0
    return at + last - first


@kernel_helper
def _may_name(flags: Array, start: int, end: int) -> bool:
    """A title's words name nothing if they are one function word, or a headline said again."""
    if end - start <= 2:
        return end - start == 2 or (end - start == 1 and not flags[start] & lx.FUNCTION)
    return flags[start - 1] != 0 or (flags[end] != 0 and not flags[end] & lx.TERMINATOR)


@kernel
def find_spans(
    flags: Array,
    terms: Array,
    starts: Array,
    ends: Array,
    document_bounds: Array,
    title_offsets: Array,
    title_terms: Array,
    given_starts: Array,
    given_ends: Array,
    given_kinds: Array,
    found_starts: Array,
    found_ends: Array,
    found_kinds: Array,
    found_given: Array,
) -> int:
    """Fills in each mention's start, end and kind, and which given span it is, or -1.

    None overlap. Returns how many there are.
    """
    size = len(flags)
    count = given = 0
    for document in range(len(document_bounds) - 1):
        first, last = int(title_offsets[document]), int(title_offsets[document + 1])
        title_opener = int(title_terms[first]) if last > first else -2
        at = int(document_bounds[document])
        while at < document_bounds[document + 1]:
            limit = int(given_starts[given]) if given < len(given_starts) else size
            source = -1
            if at >= limit:
                source, given = given, given + 1
                end, kind = int(given_ends[source]), int(given_kinds[source])
                if at > limit:
                    continue
                if kind == kinds.HEADER:
                    at = end
                    continue
                value_end, value_kind = _value(flags, starts, ends, at)
                if value_end >= end and kind != kinds.SUBJECT:  # a linked year is a year
                    end, kind, source = value_end, value_kind, -1
            elif not flags[at] & (lx.CASE | lx.NUMBER | lx.DAY | lx.CURRENCY | lx.MINUS) and (
                terms[at] != title_opener
            ):
                at += 1
                continue
            else:
                end, kind = _value(flags, starts, ends, at)
                if end > limit and kind != kinds.DATE:
                    end, kind = (at + 1, kinds.NUMBER) if flags[at] & lx.NUMBER else (0, 0)
                is_value = end > 0
                if not is_value:
                    end, kind = _name_at(flags, starts, ends, at, limit)
                if terms[at] == title_opener:
                    title_end = _title_end(terms, at, title_terms, first, last)
                    if end + is_value <= title_end <= limit and _may_name(flags, at, title_end):
                        end, kind = title_end, kinds.SUBJECT
                if not end:
                    at += 1
                    continue
            found_starts[count], found_ends[count] = at, end
            found_kinds[count], found_given[count] = kind, source
            count, at = count + 1, end
    return count


@kernel
def find_parts(
    flags: Array,
    mention_starts: Array,
    mention_ends: Array,
    mention_kinds: Array,
    part_starts: Array,
    part_ends: Array,
    part_kinds: Array,
    part_cuts: Array,
) -> int:
    """The names and values inside mentions: London in City of London, 12 in 12 km, a date's year.

    Fills in each part's start, end, kind and cut, and returns how many there are.
    """
    count = 0
    for mention in range(len(mention_starts)):
        start, end = int(mention_starts[mention]), int(mention_ends[mention])
        whole_kind, at = mention_kinds[mention], start
        while at < end and end - start > 1:
            stop, kind = at + 1, -1
            if whole_kind == kinds.DATE:
                kind = kinds.YEAR if flags[at] & lx.YEAR else -1
            elif whole_kind == kinds.QUANTITY:
                kind = kinds.NUMBER if flags[at] & lx.NUMBER else -1
            elif flags[at] & lx.CASE:
                while stop < end and not flags[stop] & (lx.OF | lx.FOR | lx.COMMA):
                    stop += 1
                kind = kinds.NAME if stop - at < end - start and flags[stop - 1] & lx.CASE else -1
                if at == start and stop < end and not flags[stop] & lx.COMMA:
                    kind = -1  # the City of City of London names nothing
            if kind >= 0:
                cut = (kinds.CUT_LEFT if at > start else 0) | (kinds.CUT_RIGHT if stop < end else 0)
                part_starts[count], part_ends[count], part_kinds[count] = at, stop, kind
                part_cuts[count] = kinds.IN_DATE if whole_kind == kinds.DATE else cut
                count += 1
            at = stop
    return count
