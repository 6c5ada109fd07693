from ._belief import OpponentBelief as OpponentBelief
from ._imitation import NETWORK as NETWORK, UNITS as UNITS, WIDTH as WIDTH
from ._kernels import chances_of as chances_of, inputs_of as inputs_of, scratch as scratch
from ._model import MANNERS as MANNERS, read_model as read_model, write_model as write_model
from ._plain import LEANINGS as LEANINGS, manners_of as manners_of
from ._playouts import MOST_DEALS as MOST_DEALS, Outcome as Outcome, PlayOuts as PlayOuts
