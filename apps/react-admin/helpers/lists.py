"""Reading the lists, and moving between them."""

from judgefarm_kit import Api, User, expect


def stored(api: Api, table: str, field: str = "name") -> list[str]:
    return [row[field] for row in api.rows(table)]


def expect_listed(user: User, names: list[str], what: str) -> None:
    """The first column of the list holds just these."""

    def first_column() -> list[str]:
        rows = user.role("row").all()
        return [cells[0] for row in rows if (cells := row.role("cell").contents())]

    expect(first_column, what).to_equal(names)


def go_to(user: User, section: str) -> None:
    user.press(user.role("menuitem", section))
