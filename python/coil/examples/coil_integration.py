"""`CoilProblem` and `CoilSolution`; as a program, `coil bench`."""

import sys

from coil.meta.puzzle import CoilProblem, CoilSolution

__all__ = ["CoilProblem", "CoilSolution"]

if __name__ == "__main__":
    from coil.cli import app

    app(["bench", *sys.argv[1:]], prog_name="coil")
