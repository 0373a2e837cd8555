"""The arguments of one template call."""

import re
from typing import NamedTuple

# An "=" inside a link or a tag names nothing.
_NAMED = re.compile(r"([^=<\[\x01]*)=")


class Arguments(NamedTuple):
    positional: list[str]
    named: dict[str, str]

    def at(self, number: int) -> str:
        """Counts from 1, as templates do. A missing argument is empty."""
        return self.positional[number - 1] if number <= len(self.positional) else ""


def split_arguments(text: str) -> Arguments:
    """For text whose inner templates and links are already replaced."""
    numbered: dict[int, str] = {}
    named = {}
    unnamed = 0
    for argument in text.split("|") if text else ():
        if found := _NAMED.match(argument):
            name, value = found[1].strip(), argument[found.end() :].strip()
            if name.isdecimal() and len(name) < 3:
                numbered[int(name)] = value
            else:
                named[name] = value
        else:
            unnamed += 1
            numbered[unnamed] = argument.strip()
    count = max(numbered, default=0)
    return Arguments([numbered.get(number, "") for number in range(1, count + 1)], named)
