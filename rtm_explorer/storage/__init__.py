"""The workspace on disk: projects, their edits, and the results that they hold."""
