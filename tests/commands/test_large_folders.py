"""A large input is archived by a helper process while Dagster loads."""

import os
import signal
import subprocess
import time

import psutil
import pytest

from benchhouse.pipeline.common.processes import most_helpers
from benchhouse.pipeline.common.progress import ProgressListener, reporting_to
from benchhouse.pipeline.sources.declarations import Rule
from benchhouse.pipeline.sources.fetch import IngestRequest
from benchhouse.pipeline.sources.head_start import head_start
from tests.harness import Warehouse, contents
from tests.samples import A100, hemv

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not most_helpers(), reason="one core has no helpers")]
FILES = 2000


@pytest.fixture
def folder(warehouse):
    for number in range(FILES):
        warehouse.write(hemv((1000, 1 + number)), f"{number % 7}/{number}.csv")
    return warehouse.files


def test_it_gives_the_same_tables_and_summary(tmp_path, warehouse, cli, folder):
    warehouse.write(hemv((1000, -1)), "negative.csv")
    (scratch := tmp_path / ("too long for a socket " * 5)).mkdir()
    done = cli("ingest", folder, "--device", A100, expect=1, env=os.environ | {"TMPDIR": str(scratch)})
    assert "Read 2,000 results from 2,000 of 2,001 files" in done.stderr
    assert "negative.csv: rejected" in done.stderr
    in_one_process = Warehouse(tmp_path, "other")
    in_one_process.ingest(folder, device=A100)
    assert contents(warehouse) == contents(in_one_process)


def test_its_outcome_reaches_the_listener_and_no_process_is_left(warehouse, folder):
    heard, before = [], psutil.Process().children()

    class Listener(ProgressListener):
        fetched = staticmethod(heard.append)

    with head_start([str(folder)]) as begin, reporting_to(Listener()):
        outcome = begin(warehouse.home, IngestRequest([str(folder)], [Rule()]))()
        (helper,) = [child for child in psutil.Process().children() if child not in before and is_helper(child)]
    assert heard == [outcome]
    assert outcome.new_files == FILES
    assert not helper.is_running()


def test_a_wrong_option_archives_nothing(warehouse, cli, folder):
    assert "KEY=VALUE" in cli("ingest", folder, "--set", "precision", expect=2).stderr
    assert not warehouse.home.archived_sources()


@pytest.mark.parametrize("victim", ["helper", "command"])
def test_a_kill_of_either_process_ends_both_and_the_next_run_finishes(warehouse, cli, folder, victim):
    run = subprocess.Popen(cli.arguments("ingest", folder), stderr=subprocess.PIPE, text=True)
    helper = helper_of(run)
    os.kill(helper.pid if victim == "helper" else run.pid, signal.SIGKILL)
    errors = run.communicate(timeout=100)[1]  # the helper holds this pipe too, for as long as it lives
    if victim == "helper":
        assert run.returncode == 1
        assert "a helper process was killed" in errors
        assert "Traceback" not in errors
    cli("ingest", folder)
    assert warehouse.one("SELECT count(*) FROM results") == FILES


def test_ctrl_c_while_the_helper_starts_prints_no_traceback(cli, folder):
    run = subprocess.Popen(
        cli.arguments("ingest", folder),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    helper_of(run)
    time.sleep(0.03)
    os.killpg(run.pid, signal.SIGINT)
    assert "Traceback" not in run.communicate(timeout=100)[1]
    assert run.returncode == 1


def helper_of(run):
    while not (found := [child for child in psutil.Process(run.pid).children() if is_helper(child)]):
        assert run.poll() is None
        time.sleep(0.01)
    return found[0]


def is_helper(process):
    return "--process-name" in process.cmdline()


def test_a_few_large_files_start_a_helper_unless_one_is_a_descriptor(tmp_path):
    files = [tmp_path / f"{number}.log" for number in range(4)]
    for file in files:
        file.write_bytes(b"\n" * 3 * 2**20)

    def starts_helper(*targets):
        with head_start(list(map(str, targets))):
            return any(map(is_helper, psutil.Process().children()))

    assert starts_helper(*files)
    assert not starts_helper(files[0])
    with files[0].open() as opened:
        assert not starts_helper(*files, f"/dev/fd/{opened.fileno()}")
