"""The scores that `--rank` chooses between."""

from collections.abc import Callable

from factloom.arrays import Array
from factloom.errors import QueryError
from factloom.query.confidence import confidence
from factloom.query.paper_scores import score_all, score_l, score_r
from factloom.query.scoring import Evaluation
from factloom.results.cutoff import best_expected_f1, two_classes

Ranking = Callable[[Evaluation], Array]

DEFAULT_RANK = "confidence"
RANKINGS: dict[str, Ranking] = {
    DEFAULT_RANK: confidence,
    "l": score_l,
    "all": score_all,
    "r": score_r,
}


def ranking_named(name: str) -> Ranking:
    """The paper's scores may also be written as it does, as in S_All."""
    try:
        return RANKINGS[name.lower().removeprefix("s_")]
    except KeyError:
        raise QueryError(
            f"There is no ranking {name!r}. Use one of {', '.join(RANKINGS)}."
        ) from None


def automatic_cutoff(rank: str) -> Callable[[Array], float]:
    """The rule behind `auto`. Only the confidence can be read as a probability."""
    return best_expected_f1 if ranking_named(rank) is confidence else two_classes
