"""`nextword app`."""

from pathlib import Path
from typing import Annotated

import typer

from nextword.cli.console import notify, start_numba
from nextword.cli.models import OpeningOptions
from nextword.cli.options import with_option_groups

Models = Annotated[
    list[Path] | None,
    typer.Option(
        "--model", "-m", help="A model file. Repeat it for a choice.", show_default="the starter"
    ),
]
Host = Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for every network.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]
AllowedHosts = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A host name by which a proxy serves the app."),
]
AllowedOrigins = Annotated[
    list[str] | None,
    typer.Option(metavar="URL", help="A site whose pages may call the API: https://example.org"),
]
Personal = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Learn from your typing, into this file.")
]
Feedback = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Collect visitors' counts and ratings, never their text."),
]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Show this report of `nextword explore`.")
]
Bundle = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Write a folder for shinyapps.io or Posit Connect, and stop."),
]


@with_option_groups
def run_app(
    model: Models = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    allow_host: AllowedHosts = None,
    allow_origin: AllowedOrigins = None,
    personal: Personal = None,
    feedback: Feedback = None,
    report: Report = None,
    bundle: Bundle = None,
    *,
    opening: OpeningOptions,
) -> None:
    """Serve the typing app and the HTTP API."""
    start_numba()
    from nextword.file_kinds import Kind
    from nextword.outputs import Output
    from nextword.prediction.predictor import STARTER_MODEL, load
    from nextword.web.bundle import hosting_advice, write_bundle
    from nextword.web.listening import serve
    from nextword.web.site import Site, name_models

    for path, kind in (personal, Kind.DICTIONARY), (feedback, Kind.FEEDBACK):
        if path:
            Output(path, kind).refuse_if_among(filter(None, [opening.block, opening.allow]))
    options = opening.for_load()
    # Writing a bundle needs no neural model: the host downloads its own.
    used_here = options | {"neural": False} if bundle else options
    paths = name_models(model or [STARTER_MODEL])
    models = {name: load(path, **used_here) for name, path in paths.items()}
    report = report and report.expanduser()
    site = Site(
        models, report=report, feedback=feedback, personal=personal, origins=allow_origin or ()
    )
    if bundle:
        write_bundle(bundle, site, options)
        notify(hosting_advice(bundle, options))
    else:
        serve(site, host, port, allow_host or [], _announce)


def _announce(address: str) -> None:
    print(address, flush=True)
    notify("The app is ready at that address. Ctrl+C stops it.")
