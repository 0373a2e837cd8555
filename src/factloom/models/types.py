"""Learns a type from a few seeds, as weights on features that any index can supply."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from factloom.arrays import Array, find, lookup
from factloom.index.snapshot import Snapshot
from factloom.mentions import kinds
from factloom.models import profiles as pf
from factloom.models.clusters import cluster_around, likeness
from factloom.models.personhood import personhood
from factloom.models.regression import fit_logistic, sigmoid

_FEATURES_KEPT = 200
_PENALTY = 0.5
_LEAST_MEMBERS = 8  # fewer examples than this teach no type
_DECISIVE = 4.0  # the weight of being defined as the type's own noun
_DEFINITION_LIFT, _DEFINED_MEMBERSHIP = 10, (0.6, 0.8)
_BACKGROUND = 2000  # of the commonest entities, and as many again of the rest
_MOST_EXAMPLES = 6000
_LEANING, _LEAST_SEED_SCORE = 0.5, 0.05
_FEW_EXAMPLES, _STRAY_SHARE = 50, 0.3
_CLOSED_LEAK, _LOOSE_LEAK = 0.04, 0.12
_LARGEST_LOOSE, _LOOSE_TYPICAL = 250, 0.3
_HELD_SHARE = 0.7  # of the accepted names, which are borderline by design
_DISTINCT = 0.45  # a typical member's score, where use alone tells members from the rest


@dataclass(frozen=True)
class LearnedType:
    """An entity belongs as far as it scores like a typical member: min(1, p / typical)."""

    description: str
    bias: float
    typical: float
    weights: Mapping[str, float]
    strict: bool = True  # otherwise it is only evidence, which a precise pattern can outweigh
    defined_by: str = ""  # the feature that gave its examples, such as `is a: country`
    of_people: bool = False  # then a name that the text mostly calls `it` is no member

    @property
    def nouns(self) -> list[str]:
        """The noun that best defines its members, if any does."""
        ranked = sorted(self.weights, key=lambda feature: -self.weights[feature])
        defining = (f for f in ranked if f.startswith("is a: ") and self.weights[f] > 0)
        return [feature.removeprefix("is a: ") for feature in defining][:1]

    def scores(self, profiles: pf.Profiles) -> Array:
        hashes = pf.feature_hashes(list(self.weights))
        order, weights = hashes.argsort(), np.array(list(self.weights.values()))
        by_feature = lookup(hashes[order], weights[order], profiles.feature_hashes, 0.0)
        cells = by_feature[profiles.columns] * profiles.weights
        return sigmoid(np.bincount(profiles.rows, cells, len(profiles.entities)) + self.bias)

    def membership(self, profiles: pf.Profiles) -> Array:
        membership = np.minimum(self.scores(profiles) / self.typical, 1)
        if not self.defined_by:
            return membership
        # Gold is used unlike most elements, but the text says that it is one.
        said = np.clip(_DEFINITION_LIFT * membership, *_DEFINED_MEMBERSHIP)
        return np.maximum(membership, said * profiles.described_as([self.defined_by]))


def nouns_of(header: str) -> list[str]:
    """What a column's header may call its values, the likeliest first."""
    words = re.findall(r"[^\W\d_]+", header.casefold())[::-1]
    forms = (form for w in words for form in (w, re.sub("ies$", "y", w), w.removesuffix("s")))
    return [form for form in forms if form != "name"]  # every value is one


def shared_nouns(snapshot: Snapshot, seeds: Array) -> list[str]:
    """The nouns that define most of these entities."""
    profiles = pf.read_profiles(snapshot, seeds)
    is_shared = (profiles.families == pf.IS_A) & (np.bincount(profiles.columns) > len(seeds) / 2)
    return [f.removeprefix("is a: ") for f in profiles.describe(snapshot, is_shared.nonzero()[0])]


def likely_members(snapshot: Snapshot, nouns: Sequence[str], most: int = _BACKGROUND) -> Array:
    """The commonest of the names that a document introduces with one of the nouns."""
    return _commonest(snapshot, pf.introduced_with(snapshot, nouns), most)


def _commonest(snapshot: Snapshot, entities: Array, most: int) -> Array:
    counts = snapshot.catalogue.counts[entities]
    if len(counts) > most:
        is_common = counts >= np.partition(counts, -most)[-most]
        entities, counts = entities[is_common], counts[is_common]
    return entities[np.argsort(-counts, kind="stable")[:most]]


def background(snapshot: Snapshot) -> Array:
    """The names that a type is told apart from: the commonest, and an even sample of the rest."""

    def choose() -> Array:
        catalogue = snapshot.catalogue
        names = (catalogue.kinds == kinds.NAME).nonzero()[0]
        commonest = _commonest(snapshot, names, _BACKGROUND)
        return np.union1d(commonest, names[:: max(len(names) // _BACKGROUND, 1)])

    return snapshot.cached("background", choose)


class TypeLearner:
    """Three ways to a type, from the narrowest. `seeds` are places among the profiles' entities."""

    def __init__(self, snapshot: Snapshot, profiles: pf.Profiles, seeds: Array) -> None:
        self._snapshot, self._profiles, self._seeds = snapshot, profiles, seeds
        self._everyone = np.ones(len(profiles.entities), bool)

    def natural(self, header: str, accepted: Array) -> LearnedType | None:
        """A class that the seeds belong to whatever the relation, such as countries."""
        counts = self._snapshot.catalogue.counts[self._profiles.entities]
        cluster = cluster_around(self._profiles, counts, self._seeds, self.likeness)
        if cluster and np.isin(accepted, cluster.members).sum() < _HELD_SHARE * len(accepted):
            cluster = None  # it is a slice of what the user means, as the metals are of elements
        if cluster and cluster.leak <= _CLOSED_LEAK:
            return self._closed(cluster.members, _LEANING) or self._defined(header)
        learned = self._defined(header)
        # News defines little, so there a looser cluster must do, if it is no slice of a large one.
        if not learned and cluster and cluster.leak <= _LOOSE_LEAK:
            is_whole = len(cluster.members) <= _LARGEST_LOOSE
            return self._closed(cluster.members, _LOOSE_TYPICAL) if is_whole else None
        return learned

    def _closed(self, members: Array, least_typical: float) -> LearnedType | None:
        is_member = np.isin(np.arange(len(self._everyone)), members)
        learned = self._fit(f"a closed class of about {len(members)}", is_member, self._everyone)
        return learned if learned and learned.typical >= least_typical else None

    def _defined(self, header: str) -> LearnedType | None:
        """What is defined by the header's noun or the seeds' own, and whatever is used alike.

        Definitions give the labels but no features. So `movie` takes in `film`, whose members are
        used the same way, while `country` leaves out `province`.
        """
        profiles = self._profiles
        is_noun = (profiles.families == pf.IS_A) | (profiles.families == pf.LABEL)
        is_defined = profiles.having(is_noun)
        for noun, is_named in self._nouns(header, is_noun).items():
            is_member = profiles.having(np.arange(len(is_noun)) == noun)
            [feature] = profiles.describe(self._snapshot, np.array([noun]))
            usable = ~np.isin(profiles.families, (pf.IS_A, pf.IS, pf.DEFINED_BY, pf.LABEL))
            is_stray = self._strays(is_member)
            description, is_labelled = feature.replace(":", ""), is_defined & ~is_stray
            learned = self._fit(description, is_member & ~is_stray, is_labelled, usable, feature)
            if learned:
                # A header's noun may define other things than these, as "person" defines "baker".
                scores = learned.scores(profiles)
                ahead = (scores[is_defined, None] > scores[self._seeds]).sum(axis=0)
                least = max(_LEANING * learned.typical, _LEAST_SEED_SCORE)
                is_alike = (ahead < 5 * is_member.sum()) & (scores[self._seeds] > least)
                if is_alike.mean() > (0.6 if is_named else 0.7):
                    return replace(learned, strict=is_named or learned.typical >= _DISTINCT)
        return None

    def like(self, is_filler: Array) -> LearnedType | None:
        """What resembles the values that the relation's patterns find."""
        if self._are_people:
            is_filler = is_filler & (personhood(self._snapshot, self._profiles.entities) >= 0)
        is_member = is_filler & ~self._strays(is_filler)
        is_member[self._seeds] = True
        learned = self._fit(
            "like the values that the patterns find", is_member, is_member | ~is_filler
        )
        return learned and replace(learned, strict=False)

    @cached_property
    def likeness(self) -> Array:
        return likeness(self._profiles, self._seeds)

    @cached_property
    def _are_people(self) -> bool:
        return bool((personhood(self._snapshot, self._profiles.entities[self._seeds]) > 0).all())

    def _strays(self, is_example: Array) -> Array:
        """Of many examples, those least like the seeds may be another kind of thing."""
        if is_example.sum() <= _FEW_EXAMPLES:
            return is_example & False
        return is_example & (self.likeness < np.quantile(self.likeness[is_example], _STRAY_SHARE))

    def _nouns(self, header: str, is_noun: Array) -> dict[int, bool]:
        """The features to try, each with whether the header names it."""
        profiles = self._profiles
        definitions = [f"is a: {noun}" for noun in nouns_of(header)]
        named = find(profiles.feature_hashes, pf.feature_hashes(definitions))
        cells = np.isin(profiles.rows, self._seeds) & is_noun[profiles.columns]
        seeds_with = np.bincount(profiles.columns[cells], minlength=len(is_noun))
        shared = (seeds_with > len(self._seeds) / 2).nonzero()[0]
        shared = shared[np.lexsort((-np.bincount(profiles.columns)[shared], -seeds_with[shared]))]
        return {noun: noun in named for noun in [*named[named >= 0].tolist(), *shared[:2].tolist()]}

    def _fit(
        self,
        description: str,
        is_member: Array,
        is_labelled: Array,
        is_usable: Array | bool = True,
        decisive: str = "",
    ) -> LearnedType | None:
        labelled = is_labelled.nonzero()[0]
        if min(is_member.sum(), (is_labelled & ~is_member).sum()) < _LEAST_MEMBERS:
            return None
        stride = -(-len(labelled) // _MOST_EXAMPLES)
        if stride > 1 and is_member.sum() > _MOST_EXAMPLES / 10:
            labelled = labelled[::stride]
        features = self._telling_features(labelled, is_member, is_usable)
        design, labels = self._design(labelled, features), is_member[labelled]
        weights, bias = fit_logistic(design, labels, _PENALTY)

        # A member that the fit has not seen shows what score a new member can be expected to get.
        is_held_out = (labels.cumsum() * labels + (~labels).cumsum() * ~labels) % 3 == 0
        trial, trial_bias = fit_logistic(design[~is_held_out], labels[~is_held_out], _PENALTY, None)
        typical = np.quantile(sigmoid(design[is_held_out & labels] @ trial + trial_bias), 0.4)
        named = dict(
            zip(self._profiles.describe(self._snapshot, features), weights.tolist(), strict=True)
        )
        named |= {decisive: _DECISIVE} if decisive else {}
        ordered = sorted(named.items(), key=lambda item: (-abs(round(item[1], 2)), item[0]))
        kept = {feature: round(weight, 2) for feature, weight in ordered if abs(weight) >= 0.05}
        typical = max(round(float(typical), 3), 0.001)
        return LearnedType(
            description,
            round(bias, 2),
            typical,
            kept,
            defined_by=decisive,
            of_people=self._are_people,
        )

    def _telling_features(
        self, labelled: Array, is_member: Array, is_usable: Array | bool
    ) -> Array:
        """Those whose weight differs most between members and others, by a t statistic."""
        profiles = self._profiles
        is_chosen = np.zeros(len(is_member), bool)
        is_chosen[labelled] = True
        centred = (is_member - is_member[labelled].mean()) * is_chosen
        size, weights = len(profiles.families), profiles.weights * is_chosen[profiles.rows]
        covariance = np.bincount(profiles.columns, weights * centred[profiles.rows], size)
        spread = np.sqrt(np.bincount(profiles.columns, weights**2, size) + 1)
        strength = np.round(covariance / spread * is_usable, 9)
        order = np.argsort(-strength, kind="stable")
        chosen = np.union1d(order[: _FEATURES_KEPT * 2 // 3], order[-_FEATURES_KEPT // 3 :])
        return chosen[strength[chosen] != 0]

    def _design(self, labelled: Array, features: Array) -> Array:
        profiles = self._profiles
        row_of, column_of = np.full(len(profiles.entities), -1), np.full(len(profiles.families), -1)
        row_of[labelled], column_of[features] = np.arange(len(labelled)), np.arange(len(features))
        rows, columns = row_of[profiles.rows], column_of[profiles.columns]
        cells = (rows >= 0) & (columns >= 0)
        design = np.zeros((len(labelled), len(features)), np.float32)
        design[rows[cells], columns[cells]] = profiles.weights[cells]
        return design
