from ._batch import Batch as Batch, Turns as Turns
from ._encoding import Encoding as Encoding
from ._numbering import (
    CHALLENGE as CHALLENGE,
    CHALLENGE_EARLIER as CHALLENGE_EARLIER,
    EXACT as EXACT,
    FIRST_BID as FIRST_BID,
    FORFEIT as FORFEIT,
    PASS as PASS,
    move_of as move_of,
    number_of as number_of,
)
