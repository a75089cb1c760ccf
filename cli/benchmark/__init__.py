"""Everything that measures the product."""

from cli.benchmark.parts import command

__all__ = ["command"]
