"""Starting the app."""

import argparse
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import rtm_explorer
from rtm.errors import InputError
from rtm.executors import connect
from rtm_explorer.cli import meaning
from rtm_explorer.server.network import own_address
from rtm_explorer.server.options import Options
from rtm_explorer.server.service import VISITOR_UPLOAD_MEGABYTES, open_workspace

_ALL = "0.0.0.0"


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("starting the app").add_argument
    add("--port", type=int, metavar="N", help="default: 8501, or the next that is free")
    add("--workspace", type=Path, metavar="DIR", help="where projects are kept")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--classroom", action="store_true", help="serve other people, each with a workspace")
    add("--join-code", metavar="CODE", help="with --classroom: what visitors must enter")
    add("--address", help="the address to listen on (default: this computer; for a class, all)")
    add("--host", action="append", metavar="NAME", help="a public host name, as behind a proxy")
    add("--path", metavar="PATH", help="serve under this sub-path, such as /rtm")
    add("--frame-from", action="append", metavar="SITE", help="a site that may frame the app")
    add("--scheduler", metavar="ADDRESS", help="run independent tasks on this Dask cluster")
    meaning.add_host_flags(parser)


def start(flags: argparse.Namespace) -> None:
    given = Options.from_environment()
    options = replace(
        given,
        workspace=(flags.workspace or given.workspace).expanduser().resolve(),
        classroom=flags.classroom or given.classroom,
        hosts=(*(host.lower() for host in flags.host or ()), *given.hosts),
        frames=(*(site.lower().rstrip("/") for site in flags.frame_from or ()), *given.frames),
        join_code=flags.join_code or given.join_code,
        scheduler=flags.scheduler or given.scheduler,
        open_browser=not flags.no_browser,
        takes_flags=True,
    )
    if options.join_code and not options.classroom:
        raise InputError("A join code is for other people, so it needs --classroom.")
    if flags.port is not None and not 0 <= flags.port <= 65535:
        raise InputError(f"There is no port {flags.port}: ports run from 1 to 65535.")
    open_workspace(options.workspace)  # A folder that cannot be used fails here, in one line.
    connect(options.scheduler).check()
    options = replace(options, meaning_models=meaning.host_models(flags, options.meaning_models))
    options.to_environment()

    address = flags.address or (_ALL if options.classroom else "127.0.0.1")
    streamlit_flags = ["--server.address", address]
    if flags.port is not None:
        streamlit_flags += ["--server.port", str(flags.port)]
    if flags.path:
        streamlit_flags += ["--server.baseUrlPath", flags.path.strip("/")]
    if options.classroom:
        streamlit_flags += ["--server.maxUploadSize", str(VISITOR_UPLOAD_MEGABYTES)]
        # This is the address that Streamlit prints, which the lecturer passes on.
        streamlit_flags += [
            "--browser.serverAddress",
            own_address() if address == _ALL else address,
        ]
    _run_streamlit(streamlit_flags)


def _run_streamlit(flags: list[str]) -> None:
    """`python -m streamlit run app.py` in this process, from a checkout or an installed package."""
    package = Path(rtm_explorer.__file__).parent
    folder = package / "site" if (package / "site").exists() else package.parent
    # Streamlit imports the script as `app`, which must not be some file in the user's folder.
    sys.path.insert(0, str(folder))
    sys.argv[1:] = ["run", str(folder / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
