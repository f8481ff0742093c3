"""From the roles chosen above a table's columns to the settings that read it so."""

import pytest

import rtm
from rtm.reading import File
from rtm_explorer.features.text import roles

FILE = File("a.csv", b"id,date,later,note,text\n7,1990-03-04,1990-05-06,Wet,It rained all day.\n")
BEFORE = {"id": "id", "date": "date", "later": "metadata", "note": "metadata", "text": "text"}


def roles_after(chosen):
    settings = rtm.ReadSettings()
    tables = rtm.read_documents(FILE).report.tables
    settings = settings.replace(**roles.changed_settings(tables, tables[0], settings, chosen))
    return roles.current_roles(rtm.read_documents(FILE, settings).report.tables[0], settings)


@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"note": "text"},
        {"note": "text", "text": "ignored"},
        {"date": "metadata", "later": "date"},
        {"date": "metadata"},
        {"date": "ignored"},
        {"id": "speaker"},
        {"id": "text", "note": "id"},
    ],
)
def test_a_table_is_read_with_the_roles_that_were_chosen(chosen):
    assert roles_after(chosen) == BEFORE | chosen


def test_a_table_needs_a_text():
    with pytest.raises(rtm.InputError, match="No column is the text"):
        roles_after({"text": "metadata"})
