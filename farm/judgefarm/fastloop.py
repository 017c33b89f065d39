"""The name by which a driver's file calls fastloop: `judgefarm.fastloop:drive`."""

from judgefarm.trials.fastloop.loop import drive

__all__ = ["drive"]
