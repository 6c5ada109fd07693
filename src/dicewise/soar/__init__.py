"""Agents in the Soar cognitive architecture, playing through the game's original IO link."""

from dicewise.soar._agent import SoarAgent

__all__ = ["SoarAgent"]
