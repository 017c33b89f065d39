"""The kit that judges are written with."""

from judgefarm_kit.api import Api, Hold
from judgefarm_kit.checkpoints import checkpoint, probe
from judgefarm_kit.controls import Box, Control
from judgefarm_kit.expectations import Expectation, expect
from judgefarm_kit.files import File
from judgefarm_kit.messages import Request
from judgefarm_kit.reports import Defect, Entry, Report
from judgefarm_kit.unmet import Unmet
from judgefarm_kit.user import User

__all__ = [
    "Api",
    "Box",
    "Control",
    "Defect",
    "Entry",
    "Expectation",
    "File",
    "Hold",
    "Report",
    "Request",
    "Unmet",
    "User",
    "checkpoint",
    "expect",
    "probe",
]
