"""The JSON form of a report: settings, summaries, and the rows that they were computed from.

It holds no prose, so that rewording a sentence never makes `verify` refuse a published report.
"""

from judgefarm.model.reports.batches import AuditReport, PredictionReport
from judgefarm.model.reports.pairs import PairReport
from judgefarm.model.reports.rates import RateReport
from judgefarm.model.reports.trials import TrialComparison, TrialReport

AnyReport = PairReport | RateReport | PredictionReport | AuditReport | TrialReport | TrialComparison
