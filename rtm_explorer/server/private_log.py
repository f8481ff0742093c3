"""Logging that never holds users' text.

An exception's message may quote the text that caused it, so only its type and place are logged.
"""

import logging
import sys
import traceback

from rtm.errors import InputError

_LOG = logging.getLogger("rtm_explorer")


def tell_terminal(message: str) -> None:
    """For whoever started the app."""
    print(f"rtm-explorer: {message}", file=sys.stderr, flush=True)


def log_failure(error: BaseException) -> None:
    _LOG.error("%s", _without_message(error))


def _without_message(error: BaseException) -> str:
    # Refused input is no fault, and its traceback would bury the advice in the terminal.
    frames = traceback.format_tb(error.__traceback__, -1 if isinstance(error, InputError) else None)
    return f"{type(error).__name__} at\n{''.join(frames)}"


def keep_text_out_of_logs() -> None:
    """Do the same for every library in the process, whose logged values may be text too."""
    make_record = logging.getLogRecordFactory()

    def make_private_record(*args: object, **kwargs: object) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if record.name == _LOG.name:
            return record
        if record.exc_info and record.exc_info[1]:
            record.msg = _without_message(record.exc_info[1])
        elif record.name.partition(".")[0] == "uvicorn" or record.name.endswith("starlette_server"):
            return record  # These say why the server cannot start, and never see a text.
        else:
            record.msg = f"{record.name} gave a {record.levelname} at line {record.lineno}"
        record.args, record.exc_info = (), None
        return record

    logging.setLogRecordFactory(make_private_record)
