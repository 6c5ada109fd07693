"""Seeds: drawn when none is given, and split into independent streams by key."""

import hashlib
import random
import secrets
import sys


def draw_seed() -> int:
    """A fresh seed: too large to search for, yet exact as a JSON number."""
    return secrets.randbits(53)


def derive_seed(*key: int | str) -> int:
    """A 63-bit seed that depends on every part of the key, and says nothing about them."""
    parts = [part if isinstance(part, str) else int(part) for part in key]
    digest = hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def seed_globals(seed: int) -> None:
    """Users' code mostly calls `random` or `numpy.random`, and a seed must repeat that too."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
