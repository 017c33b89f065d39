"""Expectations of what the server has stored. A task is given by its title or its id."""

from judgefarm_kit import Api, expect


def expect_stored(api: Api, task: str | int, field: str, value: object) -> None:
    what = f'the stored "{field}" of task {task!r}'
    expect(lambda: api.row("tasks", **_key(task))[field], what).to_equal(value)


def expect_stored_count(api: Api, task: str | int, count: int) -> None:
    expect(lambda: api.count("tasks", **_key(task)), f"stored tasks {task!r}").to_equal(count)


def expect_stored_setting(api: Api, field: str, value: object) -> None:
    expect(lambda: api.row("settings")[field], f'the stored setting "{field}"').to_equal(value)


def _key(task: str | int) -> dict[str, object]:
    return {"id": task} if isinstance(task, int) else {"title": task}
