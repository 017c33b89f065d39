"""Each checkpoint of each site catches its own mistake."""

from collections import defaultdict

import pytest

from judgefarm.catalog.catalog import Catalog
from judgefarm.judging.checkpoints import run_checkpoint
from judgefarm.judging.loading import load_judge
from judgefarm_kit import Api

ADDRESS = {"name": "Mira Holt ", "street": "4 Quay Lane", "town": "Whitby"}
ORDER = {**ADDRESS, "by": "Courier", "teas": {"Smoked tea": 2}}
BOOK, OTHER_BOOK = {"title": "Why Tides Turn"}, {"title": "Tides and Harbours"}
SAVE = {"name": "Night Owl", "zone": "Lisbon", "digest": False, "frost": True, "offers": False}
RIGHT = {
    "checkout": {"basket": [{"tea": "Smoked tea", "change": 1}] * 2, "orders": [ORDER]},
    "catalogue": {
        "searches": [{"words": "boats"}, {"words": " Tides"}],
        "visits": [OTHER_BOOK, BOOK],
        "reservations": [BOOK],
    },
    "preferences": {"saves": [SAVE | {"zone": "Lima"}, SAVE]},
}
MISTAKES = {
    "checkout": {
        "tea_added": {"basket": [{"tea": "Smoked tea, gift tin", "change": 1}]},
        "ordered_once": {"orders": [ORDER, ORDER]},
        "right_teas": {"orders": [ORDER | {"teas": {"Smoked tea": 2, "Mint tea": 1}}]},
        "right_address": {"orders": [ORDER | {"street": "Whitby", "town": "4 Quay Lane"}]},
        "by_courier": {"orders": [ORDER | {"by": "Post"}]},
    },
    "catalogue": {
        "searched": {"searches": [{"words": "boats"}]},
        "right_book_opened": {"visits": [OTHER_BOOK]},
        "reserved": {"reservations": [OTHER_BOOK]},
        "no_other": {"reservations": [OTHER_BOOK, BOOK]},
    },
    "preferences": {
        "something_saved": {"saves": []},
        "name_changed": {"saves": [SAVE | {"name": "Plot 14Night Owl"}]},
        "zone_changed": {"saves": [SAVE, SAVE | {"zone": "Lima"}]},
        "digest_off": {"saves": [SAVE | {"digest": True}]},
        "rest_unchanged": {"saves": [SAVE | {"frost": False}]},
    },
}


@pytest.mark.parametrize("site", Catalog().sites(), ids=lambda site: site.name)
def test_a_sites_judge(site, tmp_path):
    judge, names = load_judge(site.judge.tree, tmp_path), list(site.judge.checkpoints)

    def first_failed(tables):
        offers = {"api": lambda: Api(None, defaultdict(list, tables))}
        results = (run_checkpoint(judge, name, offers) for name in names)
        return next((each.name for each in results if each.status == "fail"), None)

    right = RIGHT[site.name]
    assert (first_failed(right), first_failed({})) == (None, names[0])
    assert [first_failed(right | MISTAKES[site.name][name]) for name in names] == names
