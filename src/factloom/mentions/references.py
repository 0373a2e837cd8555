"""Ties a document's later mentions and its pronouns to the earlier names that they stand for."""

import numpy as np

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper
from factloom.mentions import kinds
from factloom.text import lexicon as lx

NO_REFERENT, THE_SUBJECT = -1, -2

_HASH_MASK = (1 << 63) - 1
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D
_SHORTENABLE = 5  # tokens; longer names are titles of works, which no word stands for
_OPENING_REACH = 3  # positions from a document's start within which its first name must begin
_DIGEST, _DOCUMENT, _MENTION, _ROLE = range(4)  # columns of the table of names seen
_ITSELF, _LINKED, _SURNAME, _BEGINNING = range(4)


@kernel_helper
def _digest(terms: Array, start: int, end: int) -> int:
    digest = 0
    for at in range(start, end):
        digest = (((digest ^ (digest >> 31)) + int(terms[at]) + 1) * _HASH_MULTIPLIER) & _HASH_MASK
    return digest


@kernel_helper
def _slot(seen: Array, mask: int, document: int, digest: int) -> int:
    """The row that holds this name for this document, or else the free row for it."""
    slot = (digest >> 30) & mask
    while seen[slot, _DOCUMENT] == document and seen[slot, _DIGEST] != digest:
        slot = (slot + 1) & mask
    return slot


@kernel_helper
def _note(seen: Array, mask: int, document: int, digest: int, mention: int, role: int) -> None:
    """A link outranks any other use of a name, and a name seen alone is no short form."""
    slot = _slot(seen, mask, document, digest)
    is_settled = seen[slot, _ROLE] <= _LINKED or seen[slot, _MENTION] == THE_SUBJECT
    if is_settled and seen[slot, _DOCUMENT] == document and role != _LINKED:
        return
    seen[slot, _DIGEST], seen[slot, _DOCUMENT] = digest, document
    seen[slot, _MENTION], seen[slot, _ROLE] = mention, role


@kernel_helper
def _note_short_forms(
    seen: Array, mask: int, document: int, terms: Array, start: int, end: int, mention: int
) -> None:
    if 1 < end - start <= _SHORTENABLE:
        _note(seen, mask, document, _digest(terms, end - 1, end), mention, _SURNAME)
        for stop in range(start + 1, end):
            _note(seen, mask, document, _digest(terms, start, stop), mention, _BEGINNING)


@kernel_helper
def _has_short_forms(flags: Array, start: int, end: int) -> bool:
    """Tarn is not short for Mayor of Tarn, Tarn 9 or Tarn language."""
    for at in range(start + 1, end):
        if flags[at] & lx.OF:
            return False
    is_described = not flags[end - 1] & lx.CASE and flags[end - 1] & (lx.KIND | lx.NUMBER)
    return flags[start] & lx.CASE != 0 and not is_described


@kernel_helper
def _surname_end(flags: Array, start: int, end: int) -> int:
    """Where a name ends without its Jr. or Sr."""
    last = end - 2 if flags[end - 1] & lx.PERIOD else end - 1
    if last <= start or flags[last] & lx.CUE != lx.GENERATION:
        return end
    return last - 1 if flags[last - 1] & lx.COMMA else last


@kernel_helper
def _is_about_a_person(flags: Array, start: int, end: int) -> bool:
    lead = 0
    for at in range(start, min(end, start + 200)):
        if flags[at] & lx.PERSON_PRONOUN:
            lead += 1
        elif flags[at] & lx.THING_PRONOUN:
            lead -= 2
    return lead > 0


def names_table(most_mentions: int) -> Array:
    """Room for the names of any one document, and their short forms."""
    return np.full((max(64, 1 << (12 * (most_mentions + 1)).bit_length()), 4), -1, np.int64)


@kernel
def find_referents(
    flags: Array,
    terms: Array,
    document_bounds: Array,
    title_offsets: Array,
    title_terms: Array,
    title_is_subject: Array,
    starts: Array,
    ends: Array,
    mention_kinds: Array,
    sentences: Array,
    bounds: Array,
    seen: Array,
    referents: Array,
    opening_names: Array,
) -> None:
    """Fills in the earlier mention that each mention stands for, and each document's opening name.

    `bounds` has each document's first mention. `mention_kinds` changes in place: to SUBJECT, to
    LINK for a repeat of one, or to SHORT.
    """
    for document in range(len(title_is_subject)):
        first, last = int(bounds[document]), int(bounds[document + 1])
        mask = 63
        while mask < 12 * (last - first + 1) and mask < len(seen) - 1:
            mask = 2 * mask + 1
        title_start, title_end = int(title_offsets[document]), int(title_offsets[document + 1])
        begins = int(document_bounds[document])
        is_person = _is_about_a_person(flags, begins, int(document_bounds[document + 1]))
        if title_is_subject[document]:
            _note_short_forms(
                seen, mask, document, title_terms, title_start, title_end, THE_SUBJECT
            )
        for mention in range(first, last):
            start, end, kind = int(starts[mention]), int(ends[mention]), mention_kinds[mention]
            if kind > kinds.LINK:
                continue
            surname_end = _surname_end(flags, start, end)
            if mention == first and start - begins < _OPENING_REACH:
                if not flags[start - 1] or flags[start - 1] & (lx.DETERMINER | lx.OPENING):
                    opening_names[document] = mention
                are_full_names = title_end - title_start > 1 and end - start > 1
                last_words = terms[end - 1], terms[surname_end - 1]
                shares_surname = are_full_names and title_terms[title_end - 1] in last_words
                if shares_surname and title_is_subject[document] and kind != kinds.LINK:
                    mention_kinds[mention] = kinds.SUBJECT
                    continue
            digest = _digest(terms, start, end)
            slot = _slot(seen, mask, document, digest)
            earlier, role = int(seen[slot, _MENTION]), seen[slot, _ROLE]
            if kind == kinds.LINK or seen[slot, _DOCUMENT] != document or role == _ITSELF:
                role = _LINKED if kind == kinds.LINK else _ITSELF
                _note(seen, mask, document, digest, mention, role)
                if _has_short_forms(flags, start, end):
                    _note_short_forms(seen, mask, document, terms, start, surname_end, mention)
            elif role == _LINKED:
                mention_kinds[mention], referents[mention] = kinds.LINK, earlier
            elif earlier == THE_SUBJECT and role == _SURNAME and is_person:
                mention_kinds[mention] = kinds.SUBJECT
            else:
                long_form = earlier
                if earlier == THE_SUBJECT:
                    long_form = mention - 1
                    while long_form >= first and sentences[long_form] == sentences[mention]:
                        if mention_kinds[long_form] == kinds.SUBJECT:
                            break
                        long_form -= 1
                if long_form >= first and sentences[long_form] == sentences[mention]:
                    seen[slot, _ROLE] = _ITSELF  # Mexico City is the capital of Mexico
                else:
                    mention_kinds[mention], referents[mention] = kinds.SHORT, earlier


@kernel
def find_pronouns(
    flags: Array,
    document_bounds: Array,
    opens_paragraph: Array,
    subject_keys: Array,
    starts: Array,
    ends: Array,
    keys: Array,
    is_name: Array,
    positions: Array,
    pronoun_keys: Array,
) -> int:
    """The position of each he, she, his, her, it and its, and the key of the name it stands for.

    That is the last name to open a sentence, unless pronouns of the other sort have claimed it.
    A paragraph starts again from the document's subject. Returns how many there are.
    """
    count = mention = 0
    for document in range(len(subject_keys)):
        subject = person = thing = int(subject_keys[document])
        topic, subject_sort = subject, 0
        at = int(document_bounds[document])
        while at < document_bounds[document + 1]:
            if opens_paragraph[at] and subject >= 0:
                topic = subject
            if mention < len(starts) and starts[mention] <= at:
                before = flags[at - 1]
                opens = before == 0 or (before & lx.THE and flags[at - 2] == 0)
                if opens and is_name[mention]:
                    topic = int(keys[mention])
                at, mention = int(ends[mention]), mention + 1
                continue
            sort = int(flags[at]) & (lx.PERSON_PRONOUN | lx.THING_PRONOUN)
            if sort:
                if topic == subject and not subject_sort:
                    subject_sort = sort
                if topic >= 0 and (topic != subject or sort == subject_sort):
                    if sort == lx.PERSON_PRONOUN and (topic != thing or topic == subject):
                        person = topic
                    elif sort == lx.THING_PRONOUN and (topic != person or topic == subject):
                        thing = topic
                key = person if sort == lx.PERSON_PRONOUN else thing
                if key >= 0 and (key != subject or subject_sort in (0, sort)):
                    positions[count], pronoun_keys[count] = at, key
                    count += 1
            at += 1
    return count
