"""The `qwirkle` command. A subcommand's module is imported only when it is called, to start fast."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from cli.errors import printable
from scorer.messages import Refusal

# Each subcommand, and the package that has a module of its name.
SUBCOMMANDS = {
    **dict.fromkeys(("serve", "demo", "read", "replay", "check", "hint", "site"), "cli"),
    **dict.fromkeys(("benchmark", "train", "fit-coach", "samples"), "lab.commands"),
}
# What a plain installation lacks, and the extra that brings it.
EXTRAS = {"playwright": "benchmark", "psutil": "benchmark"}
OWN_OPTIONS = ("-h", "--help", "--version")


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        # A bad file or a lost camera gets our message, not the decoder's. OpenCV reads these as it loads.
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
        # Matrices and pictures are small: more threads only wait for each other, and spin meanwhile.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
        module = cmd_name.replace("-", "_")
        command: click.Command = import_module(f"{SUBCOMMANDS[cmd_name]}.{module}").command
        command.hidden = cmd_name == "samples"  # only maintainers draw the bundled pictures again
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in OWN_OPTIONS):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(printable(str(refusal))) from refusal
        except ModuleNotFoundError as error:
            if error.name not in EXTRAS:
                raise
            cure = f'In the checkout, run: pip install ".[{EXTRAS[error.name]}]"'
            raise click.ClickException(f"This needs {error.name}. {cure}") from error
        except click.UsageError as error:  # it quotes the arguments, which a wildcard may have put there
            raise click.UsageError(printable(error.format_message()), error.ctx) from error


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="qwirkle-companion")
def main() -> None:
    """Score pad, referee and camera for Qwirkle and Qwirkle Cubes. With no command, it serves the page."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an old console cannot show every name or symbol
