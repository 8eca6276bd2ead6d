import sys

from soldermask.cli import app

if __name__ == "__main__":
    app(["evaluate", *sys.argv[1:]], prog_name="soldermask")
