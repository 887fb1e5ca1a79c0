"""The Python API, as a notebook, a script and an installed package use it."""

import asyncio
import gc
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

import benchhouse
from benchmarks.synthetic import write_exports
from tests.orchestration.support import CUT_OFF
from tests.samples import gemm, hemv

ROOT = Path(__file__).parents[2]


def blocks(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def python(script, folder, program=sys.executable, may_log=False):
    (folder / "script.py").write_text(dedent(script))
    done = subprocess.run([program, "script.py"], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert may_log or not done.stderr
    return done.stdout


def test_importing_the_package_imports_nothing_else(tmp_path):
    script = (
        "import sys, benchhouse; print([m for m in sys.modules if m.startswith(('benchhouse.', 'duckdb', 'dagster'))])"
    )
    assert python(script, tmp_path) == "[]\n"
    assert all(getattr(benchhouse, name) for name in benchhouse.__all__)


@pytest.mark.filterwarnings("ignore:.*shutdown_asyncgens")  # from the page's own call of Dagster
def test_the_docs_page_runs_inside_an_event_loop_as_in_a_notebook(warehouse, tmp_path, monkeypatch):
    warehouse.write(gemm(4096, 15000), "results/gemm.csv")
    monkeypatch.chdir(warehouse.files)
    (warehouse.files / "my-home").mkdir()
    (warehouse.files / "my-home" / "sources.toml").touch()
    names = {}

    async def cells():
        for cell in blocks("python.md"):
            exec(cell, names)

    asyncio.run(cells())
    assert names["best"]["value"].to_list() == [15e12]
    assert names["result"].output_for_node("best_ratio") == names["peaks"]["ratio"].item() > 0


def test_a_load_says_what_was_loaded_replaced_rejected_and_could_not_be_fetched(warehouse, tmp_path):
    home, cut, stray = warehouse.home.path, warehouse.write(CUT_OFF), warehouse.write("x = 1\n")
    edited = warehouse.write(hemv((1000, 1), (2000, 2), (3000, -3)))
    warehouse.configure(f'sources.lab.folder = "{warehouse.files}"\nsources.gone.folder = "{tmp_path}/gone"')
    loaded = benchhouse.sync(home=home)
    assert (loaded.ok, loaded.new_files, loaded.new_results, loaded.rejected_rows) == (False, 3, 2, 1)
    assert (list(loaded.rejected), loaded.unrecognized, list(loaded.failed)) == ([str(cut)], [str(stray)], ["gone"])

    edited.write_text(hemv((1000, 5), (2000, 6), (3000, 7)))
    loaded = benchhouse.sync("lab", home)
    assert (loaded.ok, loaded.new_results, loaded.replaced_results, loaded.total_results) == (True, 3, 2, 3)
    with pytest.raises(benchhouse.BenchhouseError, match="is not a file"):
        benchhouse.ingest(tmp_path / "typo", home)
    with pytest.raises(benchhouse.BenchhouseError, match="YYYY-MM-DD"):
        benchhouse.backfill(home=home, since="last week")


@pytest.mark.slow
def test_a_script_with_no_main_guard_runs_once_and_keeps_its_settings(tmp_path):
    results = write_exports(tmp_path / "many", range(2000))
    (tmp_path / ".env").write_text("FROM_DOT_ENV=1\n")
    script = """
        import asyncio, gc, logging, multiprocessing, os, signal, sys, warnings
        import benchhouse
        import polars  # sets a variable and a signal handler of its own

        def settings():
            return [
                set(os.environ.items()), os.getcwd(), sys.path[:], sys.stdout, gc.get_threshold(), gc.isenabled(),
                signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM), signal.pthread_sigmask(0, []),
                logging.root.level, logging.root.handlers[:], logging.getLogger("urllib3").propagate,
                [each for each in warnings.filters if "backfill" in repr(each) or "asyncgens" in repr(each)],
                multiprocessing.get_start_method(allow_none=True), asyncio.get_event_loop(),
            ]

        async def cell():
            before = settings()
            print(benchhouse.ingest("many", home="home").new_results)
            benchhouse.definitions("home")
            assert not (changed := [(old, new) for old, new in zip(before, settings()) if old != new]), changed

        asyncio.run(cell())
    """
    assert python(script, tmp_path) == f"{results}\n"


SOURCES = """
    [sources.lab]
    folder = "../results"
    rules = [{ path = "gemm.csv", device = "A100 SXM4 40GB", set = { precision = "fp64", function = "gemm" } }]
"""
USERS_PROJECT = """
    import pathlib, dagster as dg, benchhouse
    from assets.mine import defs as mine

    assert "site-packages" in benchhouse.__file__
    defs = dg.Definitions.merge(benchhouse.definitions("home"), mine)

    def everything():
        return defs.resolve_job_def("everything")

    if __name__ == "__main__":
        dg.Definitions.validate_loadable(defs)
        with dg.DagsterInstance.local_temp(overrides={"telemetry": {"enabled": False}}) as instance:
            assert dg.execute_job(dg.reconstructable(everything), instance).success
        print(pathlib.Path("stored.txt").read_text())
"""
USERS_ASSETS = """
    import pathlib, dagster as dg, polars as pl
    from pipeline import rounded

    class TextFile(dg.IOManager):
        def handle_output(self, context, value):
            pathlib.Path("stored.txt").write_text(str(value))

        def load_input(self, context):
            raise AssertionError("one of benchhouse's tables was asked of the project's IO manager")

    @dg.asset(ins={"gflops_to_peak": dg.AssetIn(metadata={"columns": ["ratio"]})})
    def summary(gflops_to_peak: pl.DataFrame, pricing: pl.LazyFrame, home: dg.ResourceParam[str]):
        return home, gflops_to_peak.columns, rounded(gflops_to_peak.item()), pricing.collect().rows()

    defs = dg.Definitions(
        assets=[summary],
        jobs=[dg.define_asset_job("everything", dg.AssetSelection.assets(summary).upstream())],
        resources={"io_manager": TextFile(), "home": "mine"},
        executor=dg.multiprocess_executor,
    )
"""


@pytest.mark.slow
def test_the_wheel_merges_into_a_project_with_its_own_folders_io_manager_executor_table_and_format(tmp_path):
    files = {
        "plug-in/pricer.py": blocks("formats/plug-ins.md")[0],
        "plug-in/pyproject.toml": blocks("formats/plug-ins.md", "toml")[0],
        "project/assets/__init__.py": "",
        "project/assets/mine.py": dedent(USERS_ASSETS),
        "project/pipeline/__init__.py": "def rounded(ratio): return round(ratio, 2)",
        "project/home/sources.toml": SOURCES,
        "project/home/tables/pricing.sql": "SELECT host, count(*) FROM results WHERE suite = 'pricer' GROUP BY host",
        "project/results/pricer.log": blocks("formats/plug-ins.md", "text")[0],
        "project/results/gemm.csv": gemm(4096, 15000),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    program = installed(tmp_path, tmp_path / "plug-in")
    assert (
        python(USERS_PROJECT, tmp_path / "project", program, may_log=True)
        == "('mine', ['ratio'], 0.77, [('node7', 2)])\n"
    )


def installed(folder, *others):
    """A new environment with the wheel in it. It borrows this one's libraries, without its link to the checkout."""
    program = folder / "venv" / "bin" / "python"
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder / "venv"], check=True)
    packages = [*folder.glob("*.whl"), *others]
    subprocess.run(["uv", "pip", "install", "--quiet", "--no-deps", "--python", program, *packages], check=True)
    (site,) = (folder / "venv").glob("lib/*/site-packages")
    assert {path.name for path in site.iterdir()}.isdisjoint({"assets", "pipeline", "schemas"})
    (site / "libraries.pth").write_text(str(Path(pytest.__file__).parents[1]))
    return program


def test_a_load_leaves_the_garbage_collector_as_it_was(tmp_path):
    before = gc.get_threshold()
    with pytest.raises(benchhouse.BenchhouseError):
        benchhouse.ingest([], home=tmp_path)
    assert gc.get_threshold() == before
