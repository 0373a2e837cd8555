"""Entities that are used alike: their similarity, and any closed class around some seeds."""

from typing import Any, NamedTuple

import numpy as np

from factloom.arrays import Array
from factloom.models import profiles as pf

_DIMENSIONS = 64
_NEIGHBOURS = 20
_LEAST_CLASS = 2 * _NEIGHBOURS  # any smaller set of mutual neighbours would look closed
_MOST_NODES = 3000
_LEAST_MENTIONS = 5
_RESTART = 0.03
_SHRINKAGE = 25.0


class Cluster(NamedTuple):
    members: Array  # places among the profiles' entities
    leak: float  # its conductance: the share of its links that lead out of it


def unit_vectors(profiles: pf.Profiles, families: tuple[int, ...]) -> Any:
    """A sparse TF-IDF row for each entity, in which the given families weigh alike."""
    from scipy.sparse import csr_matrix

    count, rows, columns = len(profiles.entities), profiles.rows, profiles.columns
    holders = np.bincount(columns)
    rarity = np.log1p(count / (holders + 3)) * (holders > 1) * np.isin(profiles.families, families)
    values = np.log1p(profiles.counts) * rarity[columns]
    cells = rows * len(pf.FAMILIES) + profiles.families[columns]
    values /= np.sqrt(np.bincount(cells, values**2) + _SHRINKAGE)[cells]
    values /= np.sqrt(np.bincount(rows, values**2) + 1e-9)[rows]
    kept, used = values > 0, np.cumsum(rarity > 0) - 1
    cells = values[kept].astype(np.float32), (rows[kept], used[columns[kept]])
    return csr_matrix(cells, shape=(count, used[-1] + 2))


def likeness(profiles: pf.Profiles, seeds: Array) -> Array:
    """By entity: its mean cosine to the seeds, over everything that is known of it."""
    vectors = unit_vectors(profiles, tuple(range(len(pf.FAMILIES))))
    return vectors @ np.asarray(vectors[seeds].mean(axis=0)).ravel()


def cluster_around(
    profiles: pf.Profiles, mention_counts: Array, seeds: Array, closeness: Array
) -> Cluster | None:
    """The class, such as US states, that holds the seeds and stands best apart.

    This is a sweep over personalised PageRank in the graph of nearest neighbours. Definitions
    are left out, since pages written from one template would pass for a class.
    """
    if len(seeds) < 2 or np.median(mention_counts[seeds]) < _LEAST_MENTIONS:
        return None
    nearest = np.argsort(-closeness, kind="stable")
    nodes = np.union1d(nearest[mention_counts[nearest] >= _LEAST_MENTIONS][:_MOST_NODES], seeds)
    if len(nodes) < 8 * _LEAST_CLASS:
        return None
    vectors = unit_vectors(profiles, (pf.BEFORE, pf.AFTER, pf.LISTED_WITH))[nodes]
    graph = _neighbour_graph(_reduced(vectors))
    degrees = np.asarray(graph.sum(axis=1)).ravel()
    starts = np.zeros((len(nodes), len(seeds)))
    starts[nodes.searchsorted(seeds), np.arange(len(seeds))] = 1
    visits = starts
    for _ in range(40):
        visits = _RESTART * starts + (1 - _RESTART) * (graph @ (visits / degrees[:, None]))
    # The median asks that most seeds reach a node, so one odd seed neither adds nor blocks.
    order = np.argsort(-np.median(visits, axis=1) / degrees, kind="stable")
    ranks, links = np.argsort(order), graph.tocoo()
    inside = np.bincount(np.maximum(ranks[links.row], ranks[links.col]), links.data).cumsum()
    conductance = (1 - inside / degrees[order].cumsum())[: len(nodes) // 8]
    size = int(conductance[_LEAST_CLASS - 1 :].argmin()) + _LEAST_CLASS
    held = ranks[nodes.searchsorted(seeds)] < size
    if held.mean() < 0.75:
        return None
    return Cluster(nodes[order[:size]], float(conductance[size - 1]))


def _reduced(vectors: Any) -> Array:
    """Unit rows of a truncated SVD, by subspace iteration from a fixed start."""
    basis = np.random.default_rng(0).standard_normal((vectors.shape[0], _DIMENSIONS), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(vectors @ (vectors.T @ basis))[0]
    loadings = vectors.T @ basis
    strengths, axes = np.linalg.eigh(loadings.T @ loadings)
    points = basis @ axes * np.maximum(strengths, 0) ** 0.35
    return points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)


def _neighbour_graph(points: Array) -> Any:
    from scipy.sparse import csr_matrix

    similarity = points @ points.T
    np.fill_diagonal(similarity, -1)
    nearest = np.argpartition(similarity, -_NEIGHBOURS, axis=1)[:, -_NEIGHBOURS:]
    strengths = np.maximum(np.take_along_axis(similarity, nearest, axis=1), 0) ** 3 + 1e-6
    offsets = np.arange(0, nearest.size + 1, _NEIGHBOURS)
    graph = csr_matrix((strengths.ravel(), nearest.ravel(), offsets), shape=similarity.shape)
    return graph + graph.T
