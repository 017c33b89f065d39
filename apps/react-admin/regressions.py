"""What the admin must still do after any change."""

import re

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.lists import expect_listed, stored


@checkpoint
def column_sorts_the_list(user: User, api: Api) -> None:
    """A click on a column's heading sorts the list by that column."""
    del api.data["members"][3:]
    api.data["members"][0]["name"] = "Zoe Brook"
    user.open("/#/members")
    user.press(user.role("columnheader").button(re.compile("name", re.IGNORECASE)))
    expect_listed(user, ["Ben Okafor", "Cleo Marsh", "Zoe Brook"], "the members by name")


@checkpoint
def search_filters_the_list(user: User) -> None:
    """Only the tools that match the search are listed."""
    user.open("/#/tools")
    user.type(user.field("Search"), "saw")
    expect_listed(user, ["Chainsaw", "Hacksaw", "Jigsaw"], 'the tools found for "saw"')


@checkpoint
def save_stores_an_edit(user: User, api: Api) -> None:
    """Save stores a changed name, and leads to the list, which shows it."""
    del api.data["members"][2:]
    user.open("/#/members/1")
    user.type(user.field("Name"), "Al")
    user.press(user.button("Save"))
    expect(lambda: stored(api, "members"), "the stored members").to_equal(["Al", "Ben Okafor"])
    expect_listed(user, ["Al", "Ben Okafor"], "the members after Save")


@checkpoint
def delete_removes_a_record(user: User, api: Api) -> None:
    """A confirmed Delete in an unchanged form removes the member, and leads to the list."""
    del api.data["members"][2:]
    user.open("/#/members/1")
    user.press(user.button("Delete"))
    user.press(user.dialog().button("Confirm"))
    expect(lambda: stored(api, "members"), "the stored members").to_equal(["Ben Okafor"])
    expect_listed(user, ["Ben Okafor"], "the members after Delete")
