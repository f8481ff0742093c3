"""Moved."""

from rtm_explorer.exports.section import export_section as export_section
