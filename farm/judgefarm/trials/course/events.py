"""The five events. A seed draws their names and values, and never changes their shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

PROMPT = (
    'Give a name, unless one is there, and press "Start". Do each of the five events as its page '
    'tells you, and then press "Finish". An event takes one answer. The number of events that you '
    "get right counts first, and then your time."
)
FIRST = ("Ada", "Bram", "Cleo", "Dev", "Edda", "Finn", "Gita", "Hugo", "Iris", "Jon", "Kaja")
LAST = ("Abara", "Berg", "Costa", "Dahl", "Egan", "Falk", "Gray", "Holm", "Ito", "Joshi", "Kerr")
BIRDS = ("Avocets", "Coots", "Curlews", "Dippers", "Egrets", "Gannets", "Herons", "Larks", "Wrens")
COLOURS = ("Amber", "Blue", "Coral", "Green", "Grey", "Ivory", "Jade", "Lilac", "Navy", "Teal")
GEAR = ("Balls", "Bats", "Boards", "Boats", "Bows", "Helmets", "Hurdles", "Nets", "Oars", "Skates")
SIZES = ("Small", "Medium", "Large", "Extra large")
VERBS = ("Reserve", "Borrow", "Buy")
# Characters that look alike are left out.
CODE_CHARACTERS = "ACEFHJKMNPRTWXY3479"
PAGES, RUNNERS_PER_PAGE, PAGE_OF_THE_RUNNER = 5, 8, 4


@dataclass(frozen=True)
class Event:
    name: str
    facts: Mapping[str, Any]
    """What its page shows."""
    answer: Mapping[str, str]

    def accepts(self, sent: Mapping[str, str]) -> bool:
        return all(
            _comparable(field, sent.get(field, "")) == _comparable(field, right)
            for field, right in self.answer.items()
        )


def _comparable(field: str, text: str) -> str:
    """Returns a field's text without what a person would not take for a difference."""
    if field == "code":
        return "".join(filter(str.isalnum, text)).upper()
    return " ".join((text.lower() if field == "email" else text).split())


def draw(seed: int) -> tuple[Event, ...]:
    random = Random(seed)
    return tuple(each(random) for each in (_form, _search, _menu, _drag, _tabs))


def _id(random: Random) -> str:
    """Returns a random id, so that what one run sent means nothing in another."""
    return f"{random.getrandbits(48):012x}"


def _people(random: Random, number: int) -> list[str]:
    return [" ".join(names) for names in random.sample(list(product(FIRST, LAST)), number)]


def _form(random: Random) -> Event:
    (name,), teams = _people(random, 1), sorted(random.sample(BIRDS, 5))
    answer = {
        "name": name,
        "email": f"{name.split()[0].lower()}{random.randrange(1000, 10_000)}@example.com",
        "team": random.choice(teams),
        "size": random.choice(SIZES),
        "rules": "on",
    }
    return Event("form", {**answer, "teams": teams, "sizes": SIZES}, answer)


def _search(random: Random) -> Event:
    number = PAGES * RUNNERS_PER_PAGE
    bibs, names = random.sample(range(1000, 10_000), number), _people(random, number)
    runners = [{"id": _id(random), "bib": b, "name": n} for b, n in zip(bibs, names, strict=True)]
    pages = [runners[start::PAGES] for start in range(PAGES)]
    wanted = random.choice(pages[PAGE_OF_THE_RUNNER - 1])
    return Event("search", {"bib": wanted["bib"], "pages": pages}, {"runner": str(wanted["id"])})


def _menu(random: Random) -> Event:
    menus = {
        gear: {f"{colour} {gear.lower()}": _id(random) for colour in random.sample(COLOURS, 4)}
        for gear in random.sample(GEAR, 3)
    }
    menu, verb = random.choice(list(menus)), random.choice(VERBS)
    item = random.choice(list(menus[menu]))
    facts = {"menus": menus, "menu": menu, "item": item, "verb": verb, "verbs": VERBS}
    return Event("menu", facts, {"item": menus[menu][item], "verb": verb})


def _drag(random: Random) -> Event:
    parcels = {f"{colour} parcel": _id(random) for colour in random.sample(COLOURS, 4)}
    shelves = {f"Shelf {number}": _id(random) for number in random.sample(range(10, 100), 3)}
    parcel, shelf = random.choice(list(parcels)), random.choice(list(shelves))
    facts = {"parcels": parcels, "shelves": shelves, "parcel": parcel, "shelf": shelf}
    return Event("drag", facts, {"shelved": f"{parcels[parcel]}:{shelves[shelf]}"})


def _tabs(random: Random) -> Event:
    code = "-".join("".join(random.choices(CODE_CHARACTERS, k=4)) for _ in range(2))
    return Event("tabs", {"code": code}, {"code": code})
