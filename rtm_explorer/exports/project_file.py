"""Moved."""

from rtm_explorer.pipeline.project_file import *  # noqa: F403
