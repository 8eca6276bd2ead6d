"""`soldermask evaluate`: pass@1 on the suite, and what can be done with stored runs."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from soldermask.cli.options import Effort, Libraries, Lookups, NoPrecedent, Online, Seed
from soldermask_base import llm
from soldermask_base.command import command
from soldermask_base.errors import InputError
from soldermask_base.progress import Show, progress_bar

if TYPE_CHECKING:
    from soldermask.evaluate import Row

app = command()


@app.command(context_settings={"allow_extra_args": True})
def evaluate(
    context: typer.Context,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="A new folder, or a run to go on with."),
    ] = None,
    backends: Annotated[
        list[str] | None,
        typer.Option(
            "--backends",
            "--backend",
            metavar="B...",
            help="gemini, anthropic, openai or local[:MODEL], or by-hand[:FOLDER].",
        ),
    ] = None,
    effort: Effort = None,
    n: Annotated[
        int | None, typer.Option("--n", "-n", metavar="N", help="Only the first N prompts.")
    ] = None,
    tier: Annotated[
        str | None, typer.Option(metavar="ABCD", help="Only these tiers, such as CD.")
    ] = None,
    designs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Replay saved NNN-<board>.json designs.")
    ] = None,
    wire: Annotated[
        bool | None, typer.Option("--wire/--no-wire", help="The wiring turn. On for prompts.")
    ] = None,
    repair: Annotated[
        int | None,
        typer.Option(metavar="N", help="Rounds of repair: 2 for prompts, 0 for saved designs."),
    ] = None,
    lookups: Lookups = None,
    no_route: Annotated[
        bool, typer.Option("--no-route", help="Skip the router, and leave it out of the rule.")
    ] = False,
    no_precedent: NoPrecedent = False,
    online: Online = False,
    library: Libraries = None,
    seed: Seed = 0,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes that build. One for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Build on this Dask cluster instead.")
    ] = None,
    requests: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Requests open at once for each backend: 4, or all by hand."
        ),
    ] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Build DIR's run again, with its replies kept.")
    ] = False,
    rescore: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR...", help="Read stored runs under today's rule; builds nothing."),
    ] = None,
    compare: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="DIR DIR", help="Compare two stored runs, board by board."),
    ] = None,
) -> None:
    """Score a backend, or saved designs, on the sixty prompts.

    Exits 0 whatever the score, and 2 on bad input. Run it again to go on after a kill.

    \b
    Examples:
      soldermask evaluate --backends gemini --n 8
      soldermask evaluate --designs eval/gemini/designs
    """
    from soldermask import evaluate as harness
    from soldermask.evaluate.tables import summary_text
    from soldermask.resolve import Sources

    if context.args and not (rescore or backends):
        raise InputError(f"{context.args[0]}: belongs to no option; see --help")
    if rescore or compare:
        _refuse_others(context, "rescore" if rescore else "compare")
        stored = [*(rescore or ()), *map(Path, context.args)]
        typer.echo(harness.compare(*compare) if compare else _rescored(stored))
        return
    named = (spec for each in (*(backends or ()), *context.args) for spec in each.split(","))
    with progress_bar() as show, llm.reporting((told := _Progress(show)).reply):
        run = harness.evaluate(
            out,
            backends=[spec for spec in named if spec.strip()],
            effort=effort,
            n=n,
            tier=tier,
            designs=designs,
            wire=wire,
            repair=repair,
            lookups=lookups,
            route=not no_route,
            precedent=not no_precedent,
            seed=seed,
            sources=Sources.of(online=online, libraries=library or ()),
            jobs=jobs,
            scheduler=scheduler,
            requests=requests,
            rebuild=rebuild,
            notice=_tell,
            progress=told.board,
        )
    typer.echo(f"{summary_text(run.results)}\n")
    typer.echo(f"Wrote {run.folder}: results.json, summary.json, report.html")


def _refuse_others(context: typer.Context, mode: str) -> None:
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name != mode and source and source.name == "COMMANDLINE":
            raise InputError(f"--{mode} reads stored runs, and takes no {option.opts[0]}")


def _rescored(named: list[Path]) -> str:
    from soldermask.evaluate import read_results, rescore
    from soldermask.evaluate.tables import summary_text

    # A Windows shell leaves `eval-*` to the program.
    found = ([path] if path.exists() else sorted(path.parent.glob(path.name)) for path in named)
    folders = [each for path, some in zip(named, found, strict=True) for each in some or [path]]
    for folder in folders:  # One that is no run must stop the command before any is rewritten.
        read_results(folder)
    return "\n\n".join(f"{folder}: {summary_text(rescore(folder))}" for folder in folders)


@dataclass(slots=True)
class _Progress:
    """A line for each board, above the bar if there is one. The bar has the latest reply's news."""

    show: Show | None
    finished: int = 0
    total: int = 0

    def board(self, finished: int, total: int, row: "Row | None") -> None:
        from soldermask.evaluate.tables import outcome

        self.finished, self.total = finished, total
        if row:
            _tell(f"[{finished}/{total}] {row.backend} {row.stem} {outcome(row)}")
        self.reply("")

    def reply(self, line: str) -> None:
        if self.show:
            self.show(f"{self.finished}/{self.total} {line}".rstrip(), self.finished, self.total)


def _tell(line: str) -> None:
    print(line, file=sys.stderr)  # which a bar has replaced, so as to stay below what is printed
