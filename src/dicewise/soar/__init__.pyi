from ._agent import SoarAgent as SoarAgent
from ._debugger import Debugger as Debugger
from ._inspect import (
    RecordedTurn as RecordedTurn,
    Trace as Trace,
    input_link as input_link,
    sample_game as sample_game,
    serve_debugger as serve_debugger,
    trace as trace,
)
from ._link_text import InputLink as InputLink
from ._setup import BUNDLED as BUNDLED, Address as Address
from ._spec import SoarSpec as SoarSpec
from ._training import CurvePoint as CurvePoint, Training as Training, train as train
