"""The module that componentize-py builds. It looks here for the name `Framework`."""

from notes import Notes
from proagent_sdk.guest import export

Framework = export(Notes)
