"""Finds where each mention starts and ends: given spans, the title, values and capitalised runs."""

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper
from factloom.mentions import kinds
from factloom.text import lexicon as lx

_LONGEST_NAME = 14  # tokens; a longer run of capitals is shouting, and is cut into pieces


@kernel_helper
def _closes_quote(flags: Array, at: int) -> bool:
    """A comma or full stop may stand inside the quotation mark."""
    mark = at + 1 if flags[at] & (lx.COMMA | lx.PERIOD) else at
    return flags[mark] & lx.QUOTE != 0


@kernel_helper
def _quoted_title_end(flags: Array, starts: Array, ends: Array, start: int, limit: int) -> int:
    """Where a quotation that starts here ends, if it is capitalised as titles are; or else 0."""
    if not (flags[start - 1] & lx.QUOTE and starts[start] == ends[start - 1]):
        return 0
    for end in range(start + 1, min(limit, start + _LONGEST_NAME)):
        word = int(flags[end])
        if _closes_quote(flags, end):
            return end if flags[end - 1] & lx.CASE and starts[end] == ends[end - 1] else 0
        if not word & (lx.CASE | lx.FUNCTION | lx.PARTICLE | lx.POSSESSIVE | lx.HYPHEN):
            return 0
        if word & (lx.COPULA | lx.SINGULAR_VERB) and not word & lx.CASE:
            return 0  # "This is Tarn" is speech
    return 0


@kernel_helper
def _name_at(
    flags: Array, starts: Array, ends: Array, steps: Array, at: int, limit: int
) -> tuple[int, int]:
    """The end and kind of a name that starts here; the end is 0 if there is none."""
    word, before = int(flags[at]), int(flags[at - 1])
    if not word & lx.CASE or word & lx.CONTRACTION:
        return 0, 0
    opens = before == 0 or before & lx.OPENING != 0
    end = at + 1
    while steps[end - 1] and end + int(steps[end - 1]) <= min(limit, at + _LONGEST_NAME):
        end += int(steps[end - 1])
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
    value_lengths: Array,
    value_kinds: Array,
    steps: Array,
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
                value_end = at + int(value_lengths[at])
                if value_end >= end and kind != kinds.SUBJECT:  # a linked year is a year
                    end, kind, source = value_end, int(value_kinds[at]), -1
                elif kind == kinds.NAME and end == _title_end(terms, at, title_terms, first, last):
                    kind = kinds.SUBJECT
            elif not flags[at] & lx.CASE and not value_lengths[at] and terms[at] != title_opener:
                at += 1
                continue
            else:
                kind = int(value_kinds[at])
                end = at + int(value_lengths[at]) if kind else 0
                if end > limit and kind != kinds.DATE:
                    end, kind = (at + 1, kinds.NUMBER) if flags[at] & lx.NUMBER else (0, 0)
                is_value = end > 0
                if not is_value:
                    end, kind = _name_at(flags, starts, ends, steps, at, limit)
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
