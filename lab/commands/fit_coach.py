"""`qwirkle fit-coach`: fits the weights of the coach's strategy."""

import click

from cli.progress import progress_bar
from lab.coach.fit import SEEDS_PER_FIT, fit_weights, seeds_by_round
from lab.coach.tournament import BENCHMARK_GAMES, play_games, summarize
from scorer.tiles import VARIANTS


@click.command("fit-coach", context_settings={"show_default": True})
@click.option("--variant", type=click.Choice(list(VARIANTS)), default="classic")
@click.option("--players", type=click.IntRange(2, 4), default=2)
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--games", type=click.IntRange(1, SEEDS_PER_FIT), default=10_000, help="In all rounds.")
@click.option("--rounds", type=click.IntRange(1, 10), default=4, help="Each has twice the games of the last.")
@click.option(
    "--check-games",
    type=click.IntRange(1, SEEDS_PER_FIT),
    default=BENCHMARK_GAMES,
    help="How many of the benchmark's games to play with the result.",
)
@click.option("--processes", type=click.IntRange(1), show_default="one for each core")
def command(
    variant: str, players: int, seed: int, games: int, rounds: int, check_games: int, processes: int | None
) -> None:
    """Fit the coach's weights from zero, and print them as the table in scorer/coach/weights.py."""
    seeds = seeds_by_round(seed, games, rounds)
    if not all(seeds):
        raise click.UsageError(f"{rounds} rounds need at least {2**rounds - 1} games.")
    with progress_bar("Fitting") as advance:
        weights, by_round = fit_weights(VARIANTS[variant], players, seeds, processes, advance)
    for number, played in enumerate(by_round, 1):
        click.echo(f"Round {number}: {summarize(played)}")
    click.echo("WEIGHTS: Weights = {")
    for feature, weight in weights.items():
        click.echo(f"    Feature.{feature.name}: {weight},")
    click.echo("}")
    checked = play_games(VARIANTS[variant], players, range(check_games), weights, processes)
    click.echo(f"On the benchmark's seeds: {summarize(list(checked))}")
