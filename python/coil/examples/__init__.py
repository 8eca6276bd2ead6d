"""The reference's module paths, for scripts that change only the package's name."""
