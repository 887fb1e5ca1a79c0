"""benchhouse compare"""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from itertools import starmap

import click

from benchhouse.cli.options import format_option, fraction, set_option, where_option
from benchhouse.cli.session import current_home
from benchhouse.pipeline.analysis.compare_verdicts import Criteria
from benchhouse.pipeline.common.errors import BenchhouseError


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="[FIRST] SECOND")
@click.option("--against", metavar="last:N", help="In place of FIRST: the last N runs in the home, and their noise.")
@click.option("--metric", metavar="NAME", help="Judge by this number. Default: the one that the benchmark chose.")
@click.option(
    "--least-effect",
    callback=fraction,
    default=f"{100 * Criteria.least_effect:g}",
    show_default=True,
    metavar="PERCENT",
    help="The smallest change that matters.",
)
@click.option(
    "--assume-noise",
    callback=fraction,
    metavar="PERCENT",
    help="The standard deviation of results without repeats, which otherwise get no verdict.",
)
@click.option("--device", default="", metavar="TEXT", help="Only results on devices whose name holds this.")
@where_option
@set_option
@click.option(
    "--fail-if-slower", is_flag=True, help="Exit with 1 if a case is slower or broken, or if none was tested."
)
@format_option
def compare(
    names: tuple[str, ...],
    against: str | None,
    metric: str | None,
    least_effect: float,
    assume_noise: float | None,
    device: str,
    where: dict[str, list[str]],
    settings: dict[str, str],
    fail_if_slower: bool,
    format: str,
) -> None:
    """Say whether SECOND is faster than FIRST.

    Each is a file or a folder, which is read and not stored, or else a run, a commit or a device in the home. Each
    case gets a verdict and a ratio, SECOND's speed over FIRST's: above 1 is faster, for times as for rates.
    """
    from benchhouse.cli.output.page import show_answer
    from benchhouse.pipeline.analysis.baseline import two_sides
    from benchhouse.pipeline.analysis.disclosure import Disclosure
    from benchhouse.pipeline.analysis.local_files import Declarations
    from benchhouse.pipeline.analysis.question import Question
    from benchhouse.pipeline.analysis.sides import Sides

    criteria = Criteria(least_effect, assume_noise)
    with Sides(current_home(), Declarations(settings=settings)) as sides, ThreadPoolExecutor(1) as thread:
        # These take a third of a small comparison's time, and load while DuckDB works.
        thread.map(import_module, ["polars", "scipy.special"])
        first, second = two_sides(sides, names, against)
        from benchhouse.cli.output.comparison import comparison_page
        from benchhouse.pipeline.analysis.compare import compare_sides
        from benchhouse.pipeline.analysis.compared_cases import ComparedCase

        comparison = compare_sides(first, second, criteria, metric, Question.of((), where, device))
        disclosure = Disclosure.of(sides.home) if format == "markdown" else None
        rows = starmap(ComparedCase, comparison.cases.iter_rows())
        show_answer(format, ComparedCase, rows, comparison_page(comparison, disclosure))
    if fail_if_slower and comparison.failure:
        raise BenchhouseError(comparison.failure)
