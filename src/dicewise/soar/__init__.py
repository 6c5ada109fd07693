"""Agents in the Soar cognitive architecture, playing through the game's original IO link."""

from dicewise.soar._agent import SoarAgent
from dicewise.soar._inspect import Trace, input_link, trace
from dicewise.soar._link_text import InputLink
from dicewise.soar._training import CurvePoint, Training, train

__all__ = [
    "CurvePoint",
    "InputLink",
    "SoarAgent",
    "Trace",
    "Training",
    "input_link",
    "trace",
    "train",
]
