"""The CSV files that the judge imports."""

from judgefarm_kit import File

CAFE, LONGEST = 'Café, "Zoë"', "Fits " * 39 + "right"
READY = [CAFE, "Buy ink", LONGEST, "Call Sam"]


def csv_file(name: str, *lines: str) -> File:
    return File(name, "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig"))


TEAM = csv_file(
    "team.csv",
    "TITLE,Notes, priority ,Status,Owner",
    '"Café, ""Zoë""","One\nTwo", HIGH ,done,Ann',
    "",
    "  ,Lost,Low,Open,Bob",
    " Buy ink ,,,,Kim; Jo",
    "Pay rent,,Urgent,Maybe,Lea",
    f"{'Long ' * 40}!,,Low,Open,Max",
    f"{LONGEST} ,,medium,OPEN,Ole",
    "Call Sam",
    ",,,,",
)
EMPTY = csv_file("empty.csv", "Title,Notes", "")
LONG = csv_file("long.csv", "Description,Priority,Title", *[",,Sweep"] * 29, ",,Lock up")
BERLIN = csv_file("berlin.csv", "Title;Owner", "Eis, Tee, Saft, Brot;Uwe")


def large_file(rows: int) -> File:
    return csv_file("large.csv", "Title", *(f"Job {number}" for number in range(1, rows + 1)))
