"""Visits to an imaginary web shop. A visit is a few errands, and an errand a few routines."""

from functools import cache
from itertools import accumulate

import numpy as np

from rtm._core.arrays import starts_of
from rtm.document import Document
from sample_corpora.sample import Truth

_ERRANDS = {
    "Browsing": [
        "home category product",
        "product photos reviews",
        "search results filter results product",
        "category next-page product wishlist",
    ],
    "Buying": [
        "product add-to-cart cart",
        "cart voucher cart",
        "checkout address delivery payment receipt",
        "checkout payment declined payment receipt",
    ],
    "Returning": [
        "orders order-detail return-form print-label",
        "orders order-detail track-parcel",
        "returns-policy return-form refund-status",
    ],
    "Getting help": [
        "help faq article",
        "help-search article rate-article",
        "contact chat chat-survey",
    ],
    "Managing the account": [
        "login forgot-password reset-password login",
        "account profile save-profile",
        "account privacy newsletter unsubscribe",
    ],
}
_VISITS = 300


def documents() -> list[Document]:
    return list(_generate()[0])


def truth() -> Truth:
    return _generate()[1]


@cache
def _generate() -> tuple[list[Document], Truth]:
    rng = np.random.default_rng(0)
    routines = list(_ERRANDS.values())
    clicks = [" ".join(errand).split() for errand in routines]
    vocabulary = sorted({page for pages in clicks for page in pages})
    topic_word = np.array([[pages.count(v) / len(pages) for v in vocabulary] for pages in clicks])

    made, starts, mixes = [], [], []
    for number in range(1, _VISITS + 1):
        errands = rng.choice(len(routines), rng.integers(2, 5), replace=False)
        paths = [" ".join(rng.choice(routines[errand], rng.integers(4, 9))) for errand in errands]
        made.append(
            Document(
                id=f"Visit {number}",
                text=" ".join(paths),
                metadata={"first errand": list(_ERRANDS)[errands[0]]},
                joins=tuple(accumulate(len(path) + 1 for path in paths[:-1])),
            )
        )
        starts.append(starts_of([len(path.split()) for path in paths])[:-1])
        mixes.append(np.eye(len(routines))[errands])
    return made, Truth(vocabulary, list(_ERRANDS), topic_word, starts, mixes)
