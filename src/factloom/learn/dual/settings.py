"""The paper's parameters, as a relation's `settings` give them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from factloom.errors import LearningError

_RANKINGS = ("f", "precision", "recall")
_SHARES = ("leak", "least_precision")
_UNLABELLED_A_SEED = 10
_LONGEST_PHRASE = 5  # the context graph holds no longer one


@dataclass(frozen=True)
class Settings:
    k_seed: int = 500  # documents for each query of pattern search
    k_nolabel: int | None = None  # unlabelled tuples
    k_width: int = 120  # search patterns
    k_depth: int = 700  # documents for each search pattern
    k_ext: int = 120  # extraction patterns
    k_cand: int = 50  # documents for each candidate
    l_max: int = _LONGEST_PHRASE  # words in a phrase, counting its variable
    least_precision: float = 0.5  # of an extraction pattern
    leak: float = 0.15  # 0 is the literal paper, whose walks forget the seeds
    rank_by: str = "f"

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Values may be text, as the command line gives them."""
        names = [field.name for field in fields(cls)]
        values = {name.lower().replace("-", "_"): value for name, value in given.items()}
        if unknown := sorted(set(values) - set(names)):
            raise LearningError(
                f"There is no setting {unknown[0]!r}. The settings are: {', '.join(names)}."
            )
        return cls(**{name: _checked(name, str(value)) for name, value in values.items()})

    def as_entries(self) -> dict[str, int | float | str]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def unlabelled(self, seeds: int) -> int:
        return self.k_nolabel or _UNLABELLED_A_SEED * seeds


def _checked(name: str, text: str) -> Any:
    with suppress(ValueError):
        if name == "rank_by":
            wanted = f"one of: {', '.join(_RANKINGS)}"
            if text.lower() in _RANKINGS:
                return text.lower()
        elif name in _SHARES:
            wanted = "a number from 0 up to, but not, 1"
            if 0 <= float(text) < 1:
                return float(text)
        else:
            most = _LONGEST_PHRASE if name == "l_max" else 10**9
            wanted = f"a whole number from 1 to {most:,}"
            if 1 <= int(text) <= most:
                return int(text)
    raise LearningError(f"The setting {name} is {text!r}. Give {wanted}.")
