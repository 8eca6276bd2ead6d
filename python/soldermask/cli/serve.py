"""`soldermask serve`."""

import os
import sys
from threading import Thread
from typing import Annotated

import typer

from soldermask.cli.options import Effort, Folder, Libraries, Online
from soldermask_base.command import command

app = command()


@app.command()
def serve(
    folder: Folder = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8642,
    backend: Annotated[
        str | None,
        typer.Option(metavar="B", help="The model for prompts, as for build. With none, by-hand."),
    ] = None,
    effort: Effort = None,
    online: Online = False,
    library: Libraries = None,
    browser: Annotated[
        bool, typer.Option(help="Open the page in your browser, if run from a terminal.")
    ] = True,
) -> None:
    """Build, inspect and revise boards in a browser.

    Only this computer can reach it. Ctrl-C stops it.

    \b
    Example:
      soldermask serve output --port 9000
    """
    import webbrowser

    from soldermask import web
    from soldermask.resolve import Sources
    from soldermask.workspace.builds import Builds

    if effort:  # Each build is a process of its own, which inherits this.
        os.environ["SOLDERMASK_EFFORT"] = effort
    builds = Builds.at(folder)
    workbench = web.workbench(builds, Sources.of(online=online, libraries=library or ()), backend)

    def ready(address: str) -> None:
        typer.echo(f"The workbench is at {address}\nBuilds are kept in {builds.folder}")
        if browser and sys.stdout.isatty():
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    web.listen(workbench, port, ready)
