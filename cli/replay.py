"""`qwirkle replay`: a game's score pad from its photos, its video or its log."""

import json
from pathlib import Path

import click
import rich
from rich.text import Text

from cli.cases import read_json
from cli.errors import complain, printable
from cli.photo_order import PhotoSeries
from cli.progress import progress_bar
from cli.read import expand_folder
from cli.terminal import board_picture, score_table
from scorer.formats.public_json import Json, turn_json
from scorer.game.game import Game
from scorer.messages import Refusal
from scorer.tiles import VARIANTS
from vision.images.video import PartlyPlayed, is_video, minutes_and_seconds
from vision.read.model import load_model
from vision.replay import Problem, Replay
from vision.turns.logged_game import parse_report
from vision.turns.odds import QUIET

PLAYERS = "Player 1,Player 2"


@click.command("replay")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--players",
    help="Names in playing order, with commas between. By default Player 1 and 2, or those in a log.",
)
@click.option(
    "--variant", type=click.Choice(list(VARIANTS), case_sensitive=False), default="classic", show_default=True
)
@click.option(
    "--quiet-time",
    type=click.FloatRange(1, 600),
    default=QUIET,
    show_default=True,
    metavar="SECONDS",
    help="In a video, a move is final after this long without a change.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def command(
    inputs: tuple[str, ...], players: str | None, variant: str, quiet_time: float, as_json: bool
) -> None:
    """Score a game from photos taken after each move (files, or a folder), one video, or one log.

    Photos go in the order in which they were taken, where their EXIF or their names tell it.
    """
    files = [file for name in inputs for file in expand_folder(name)]
    video = any(is_video(Path(file)) for file in files)
    log = any(Path(file).suffix.lower() == ".json" for file in files)
    if (video or log) and len(files) > 1:
        raise click.UsageError("Give photos, or one video or log by itself.")
    try:
        replay = Replay(
            Game.new((PLAYERS if players is None else players).split(","), VARIANTS[variant]), quiet_time
        )
    except Refusal as refusal:
        raise click.BadParameter(str(refusal), param_hint="--players") from refusal
    photos, failed, unused = PhotoSeries(files), False, 0
    with progress_bar("Replaying") as advance:
        for file in photos.files:
            try:
                if log:
                    replay = replay_log(file, players)
                elif video:
                    for share in replay.add_video(Path(file), load_model()):
                        advance(share)
                else:
                    advance(1 / len(files))
                    photos.play(file, replay, load_model())
            except Refusal as refusal:
                complain(file, str(refusal), as_json)
                failed = True
                if isinstance(refusal, PartlyPlayed):
                    replay.end_film(refusal.second)
                else:
                    unused += 1
    if as_json and unused < len(files):
        click.echo(json.dumps(to_json(replay)))
    elif unused < len(files):
        show(replay)
    if failed:
        raise SystemExit(1)


def replay_log(file: str, players: str | None) -> Replay:
    start, steps = parse_report(read_json(file), players.split(",") if players else None)
    replay = Replay(start)
    replay.add_log(steps)
    return replay


def to_json(replay: Replay) -> Json:
    game = replay.game
    return {
        "turns": [
            {**turn_json(game, turn), "at": replay.shown_at(turn.tiles)} for turn in game.turns if turn.tiles
        ],
        "totals": dict(zip(game.players, game.totals, strict=True)),
        "problems": [
            {
                "kind": problem.kind,
                "reasons": list(problem.reasons),
                "at": problem.at,
                "message": str(problem.message),
            }
            for problem in replay.problems
        ],
    }


def show(replay: Replay) -> None:
    game = replay.game
    rich.print(board_picture(game.board, dict(game.turns[-1].tiles) if game.turns else ()), "")
    rich.print(score_table(game))
    for problem in replay.problems:
        rich.print(problem_text(problem))


def problem_text(problem: Problem) -> Text:
    at = printable(problem.at) if isinstance(problem.at, str) else minutes_and_seconds(problem.at)
    title = ("Not legal. ", "bold red") if problem.kind == "illegal" else ("Unsure. ", "bold yellow")
    return Text.assemble(f"{at}: ", title, printable(str(problem.message)))
