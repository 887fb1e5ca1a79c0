"""The `benchhouse` command."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import click

from benchhouse.cli import commands
from benchhouse.cli.output.text import plain
from benchhouse.pipeline.common.errors import BenchhouseError, ConfigError
from benchhouse.pipeline.common.garbage import SELDOM
from benchhouse.pipeline.common.home import HOME_VARIABLE


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option(
    "--home",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help=f"The folder for the warehouse and sources.toml. Default: ${HOME_VARIABLE}, else your data folder.",
)
@click.version_option(package_name="benchhouse")
def benchhouse(home: Path | None) -> None:
    """Published hardware benchmark results, validated and loaded into one DuckDB file.

    Start with `benchhouse demo`.

    \b
    Exit status: 0 done; 1 a source failed, a file was rejected or a file named outright
    was not recognised (all else is published); 2 wrong usage or configuration.
    """


for _module in iter_modules(commands.__path__, f"{commands.__name__}."):
    for _command in vars(import_module(_module.name)).values():
        if isinstance(_command, click.Command):
            benchhouse.add_command(_command)


def main() -> None:
    gc.set_threshold(*SELDOM)
    # Nothing here multiplies matrices, and the threads that NumPy starts for it spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Polars would give each batch's memory back to the system just before the next batch needs it.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:2500")
    try:
        benchhouse()
    except (BenchhouseError, OSError) as error:
        click.echo(f"Error: {plain(str(error), keep_lines=True)}", err=True)
        sys.exit(2 if isinstance(error, ConfigError) else 1)
    finally:
        gc.freeze()  # spares the last walk, at exit
