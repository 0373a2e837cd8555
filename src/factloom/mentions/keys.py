"""Gives each mention a key: all that its own document says about which entity it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, mixed
from factloom.kernels import kernel
from factloom.mentions import kinds
from factloom.text.characters import lines_of
from factloom.text.interning import intern
from factloom.text.names import amount_identity, date_identity, name_hashes
from factloom.text.sentences import Layout
from factloom.text.tokens import string_hashes

_HASH_MASK = (1 << 63) - 1
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D


class Occurrences(NamedTuple):
    """Things that need a key. Each is spelled by a span, or else by a string that is given."""

    starts: Array
    ends: Array
    kinds: Array
    surfaces: Array  # places in the given strings, or -1 to read the span
    targets: Array  # places in the given strings, or -1
    referents: Array  # the occurrence that it stands for (a SHORT only may), or -1


def occurrences_of(kind: Array, **columns: Array) -> Occurrences:
    unset = np.full(len(kind), -1, np.int32)
    return Occurrences(*(unset,) * 6)._replace(kinds=kind, **columns)


@dataclass(frozen=True)
class Keys:
    kinds: Array
    surfaces: Array  # places in `strings`
    targets: Array  # the page of a link or title; for an OPENER, its words after the first; or -1
    referents: Array  # for SHORT, the key that it may stand for
    first_positions: Array
    strings: list[str]
    exact_hashes: Array  # by string
    name_hashes: Array  # by string; equal for the spellings of one name or value


def assign_keys(
    occurrences: Sequence[Occurrences], given: Sequence[str], characters: Array, layout: Layout
) -> tuple[Array, Keys]:
    """The key of each occurrence, and what each key holds."""
    starts, ends, kind, surfaces, targets, referents = map(
        np.concatenate, zip(*occurrences, strict=True)
    )
    digests = mixed(surfaces, targets) + kind
    _mix_in_spans.sized(len(characters))(layout.forms, starts, ends, digests)
    shortened = (kind == kinds.SHORT).nonzero()[0]
    digests[shortened] = mixed(digests[shortened], digests[referents[shortened]])
    is_repeat = (referents >= 0) & (kind != kinds.SHORT)
    originals = (~is_repeat).nonzero()[0]
    key_of = np.empty(len(kind), np.int32)
    key_of[originals], examples = intern(digests[originals], len(characters))
    key_of[is_repeat] = key_of[referents[is_repeat]]
    examples = originals[examples]

    starts, ends, kind = starts[examples], ends[examples], kind[examples]
    surfaces, targets, referents = surfaces[examples], targets[examples], referents[examples]
    strings = list(given)

    def spell(chosen: Array, skip: int) -> Array:
        first = len(strings)
        bounds = layout.starts[starts[chosen] + skip], layout.ends[ends[chosen] - 1]
        spellings = lines_of(characters, *bounds).split("\n")[:-1]
        strings.extend([" ".join(s.split()) if "  " in s else s for s in spellings])
        return np.arange(first, len(strings))

    spanned = (surfaces < 0).nonzero()[0]
    surfaces[spanned] = spell(spanned, 0)
    long_openers = ((kind == kinds.OPENER) & (ends - starts > 1)).nonzero()[0]
    targets[long_openers] = spell(long_openers, 1)

    names = name_hashes(strings)
    is_date = kind == kinds.DATE
    for chosen, identity in (
        (is_date, lambda text: date_identity(text) or text.casefold()),
        (is_value(kind) & ~is_date, amount_identity),
    ):
        places = surfaces[chosen]
        names[places] = string_hashes([identity(strings[place]) for place in places.tolist()])
    # In the order of their names, keys let a commit read its tables by name from end to end.
    order, places = names[surfaces].argsort(), np.empty(len(kind), np.int32)
    places[order] = np.arange(len(order))
    key_of = places.take(key_of)
    columns = kind, surfaces, targets, np.where(referents >= 0, key_of[referents], -1), starts
    kind, surfaces, targets, referents, starts = (column[order] for column in columns)
    return key_of, Keys(
        kind, surfaces, targets, referents, starts, strings, string_hashes(strings), names
    )


def is_value(kind: Array) -> Array:
    return (kind >= kinds.NUMBER) & (kind <= kinds.QUANTITY)


@kernel
def _mix_in_spans(forms: Array, starts: Array, ends: Array, digests: Array) -> None:
    for span in range(len(starts)):
        digest = (int(digests[span]) * _HASH_MULTIPLIER) & _HASH_MASK
        for at in range(starts[span], ends[span]):
            digest = (((digest ^ (digest >> 31)) + int(forms[at])) * _HASH_MULTIPLIER) & _HASH_MASK
        digests[span] = digest
