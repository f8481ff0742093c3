"""Nearest neighbours and spherical k-means, from their definitions."""

import numpy as np


def nearest(texts, candidates, n):
    """For each text, the (candidate, likeness) of its `n` likest with a likeness above 0."""
    found = []
    for text in texts:
        likeness = [(index, float(text @ other)) for index, other in enumerate(candidates)]
        found.append(sorted((one for one in likeness if one[1] > 0), key=lambda one: -one[1])[:n])
    return found


def first_centres(points, weights, draws, given_centres):
    """Greedy k-means++: each new centre is the best of one candidate for each of its draws."""

    def gaps(centres):
        cosines = np.array([points @ centre for centre in centres] or [-np.ones(len(points))])
        return weights * (1 - cosines.max(axis=0)).clip(0)

    centres = list(given_centres)
    for own in draws[len(centres) :]:
        reach = np.cumsum(gaps(centres))
        candidates = [points[np.searchsorted(reach, draw * reach[-1])] for draw in own]
        centres.append(min(candidates, key=lambda point: gaps([*centres, point]).sum()))
    return np.array(centres)


def settled_sums(points, weights, given, centres, n_steps):
    """Each group's weighted sum after Lloyd's steps. A point's group is given unless it is -1."""
    for _ in range(n_steps):
        sums = np.zeros_like(centres)
        for point, weight, group in zip(points, weights, given, strict=True):
            cosines = [point @ centre / np.linalg.norm(centre) for centre in centres]
            sums[np.argmax(cosines) if group < 0 else group] += weight * point
        centres = sums
    return centres
