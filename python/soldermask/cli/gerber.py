"""`soldermask gerber`: what Gerber and drill files hold, and a picture of them."""

from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from soldermask_base.command import command
from soldermask_base.errors import InputError
from soldermask_base.text import printable

if TYPE_CHECKING:
    from soldermask.gerber import Image

app = command("Read Gerber and Excellon files.")

Source = Annotated[Path, typer.Argument(help="A Gerber or drill file, or a folder or zip of them.")]
DrillFormat = Annotated[
    str,
    typer.Option(
        metavar="FORMAT", help="What a drill file leaves unsaid, such as INCH,LZ,00.0000."
    ),
]


@app.command()
def info(
    source: Source,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    drill_format: DrillFormat = "",
) -> None:
    """Count each file's objects and measure its extent.

    \b
    Example:
      soldermask gerber info fab.zip
    """
    import orjson

    from soldermask.gerber import read_all

    images = read_all(source, drill_format=drill_format)
    _warn(images)
    if as_json:
        facts = {name: _facts(image) for name, image in images.items()}
        one_file = source.is_file() and list(facts) == [source.name]
        typer.echo(orjson.dumps(facts[source.name] if one_file else {"files": facts}))
    else:
        for name, image in images.items():
            typer.echo(_summary(name, image))


@app.command()
def render(
    source: Source,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The SVG file; without it, stdout.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Draw only files named like this, such as '*.gtl'."),
    ] = None,
    drill_format: DrillFormat = "",
) -> None:
    """Draw the files, one over another, as an SVG at true size.

    \b
    Example:
      soldermask gerber render fab.zip --only '*.gtl' -o top.svg
    """
    from soldermask import gerber
    from soldermask_base.files import write_atomic

    if output and output.suffix.lower() != ".svg":
        raise InputError(f"{output}: the picture is an SVG, so its name must end in .svg")
    found = gerber.read_all(source, drill_format=drill_format)
    images = {
        name: image
        for name, image in found.items()
        if any(fnmatch(name.lower(), pattern.lower()) for pattern in only or ["*"])
    }
    if not images:
        raise InputError(f"{source}: --only matches none of {', '.join(map(printable, found))}")
    _warn(images)
    picture = gerber.render(images.values())
    if output:
        write_atomic(output, picture.encode())
    else:
        typer.echo(picture, nl=False)


def _facts(image: "Image") -> dict[str, object]:
    tools = {"diameters_mm": image.diameters_mm} if image.kind == "excellon" else {}
    return {
        "kind": image.kind,
        "counts": image.counts,
        "bbox_mm": image.bbox_mm,
        **tools,
        "attributes": image.attributes,
        "warnings": image.warnings,
    }


def _summary(name: str, image: "Image") -> str:
    function = image.attributes.get(".FileFunction")
    lines = [
        f"{name}: {image.kind}" + (f" ({function})" if function else ""),
        "  " + ", ".join(f"{what} {count:,}" for what, count in image.counts.items()),
    ]
    if image.bbox_mm:
        left, bottom, right, top = image.bbox_mm
        size = f"{right - left:.3f} x {top - bottom:.3f} mm"
        lines.append(f"  {size}, from ({left:.3f}, {bottom:.3f}) to ({right:.3f}, {top:.3f})")
    if image.kind == "excellon" and image.diameters_mm:
        lines.append(f"  tools {', '.join(f'{size:.3f}' for size in image.diameters_mm)} mm")
    return "\n".join(map(printable, lines))


def _warn(images: "dict[str, Image]") -> None:
    for name, image in images.items():
        for warning in image.warnings:
            typer.echo(f"warning: {printable(name)}: {warning}", err=True)
