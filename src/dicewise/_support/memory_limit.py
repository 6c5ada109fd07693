"""How much memory a child process may hold. Every command's options need it, so it loads little."""

import os

from dicewise._support.errors import InputError
from dicewise._support.text import quoted

MEMORY_LIMIT = 2000
# In the environment, so that it reaches the children of workers too.
MEMORY_VARIABLE = "DICEWISE_MEMORY_LIMIT"


def memory_limit() -> int:
    """In megabytes, for each child."""
    text = os.environ.get(MEMORY_VARIABLE, "").strip() or str(MEMORY_LIMIT)
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise InputError(f"{MEMORY_VARIABLE} is a whole number of megabytes, not {quoted(text)}.")
    return int(text)
