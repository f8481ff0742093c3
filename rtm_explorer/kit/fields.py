"""Controls whose every change is stored at once, through the browser's outbox.

Each sends its `edit` to the `apply` of its feature. `forms` has fields that wait for a button.
"""

from rtm_explorer.kit.component import Editable, Width, browser_view
from rtm_explorer.server.edits import Edit


def saved_field(
    label: str,
    value: str,
    target: Editable,
    edit: Edit,
    key: str,
    *,
    series: str = "",
    item: int = 0,
    placeholder: str = "",
    is_long: bool = False,
    width: Width = "stretch",
) -> None:
    """The text joins `edit` as "text".

    One field may serve the `item` that the user picks from a `series`, such as a model's topics.
    """
    data = {
        "label": label,
        "value": value,
        "edit": edit,
        "series": f"{target.project.id}/{series}",
        "slot": f"{target.project.id}/{series}/{item}/{key}",
        "placeholder": placeholder,
        "isLong": is_long,
    }
    browser_view("kit/saved-field", data, key, edits=target, width=width)


def saved_button(
    label: str,
    target: Editable,
    edit: Edit,
    key: str,
    help: str | None = None,
    is_on: bool | None = None,
) -> None:
    """With `is_on` it is a switch, whose new state joins `edit` as "isOn"."""
    data = {"label": label, "edit": edit, "help": help, "isOn": is_on}
    browser_view("kit/saved-button", data, key, edits=target, width="content")
