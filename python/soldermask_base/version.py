"""The release that is running."""

from importlib.metadata import PackageNotFoundError, version


def release() -> str:
    try:
        return version("soldermask")
    except PackageNotFoundError:
        return "unknown (run from source, not installed)"
