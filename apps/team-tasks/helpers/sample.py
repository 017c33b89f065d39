"""The tasks that the mock API starts with."""

from judgefarm_kit import Api

# Their ids are 1 to 6, in this order, which is also newest first.
LOGIN = "Fix login redirect"
NOTES = "Write release notes"
PRICING = "Review pricing page"
EMAILS = "Update onboarding emails"
SSL = "Renew SSL certificate"
OFFSITE = "Plan team offsite"


def keep_first_tasks(api: Api, count: int) -> None:
    """Drop all other tasks. A page that is open learns of it when it loads them again."""
    del api.data["tasks"][count:]
