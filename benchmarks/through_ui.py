"""Launches a sync as a click in the UI does, and waits for its end."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import requests

from benchmarks.measure import configured

_LAUNCH = """mutation { launchRun(executionParams: {selector: {
    repositoryLocationName: "benchhouse", repositoryName: "__repository__", jobName: "sync"
}}) { ... on LaunchRunSuccess { run { id } } } }"""
_PATIENCE_SECONDS = 600


def seconds_to_sync_folder(home: Path, folder: Path) -> float:
    # The source is a link that leads nowhere until the click, or the sensor would load it first.
    link = home / "results"
    return seconds_to_sync(configured(home, "folder", link), partial(link.symlink_to, folder))


def seconds_to_sync(home: Path, before_click: Callable[[], None] = lambda: None) -> float:
    """From the click to the run's end, with the report drawn."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def ask(query: str) -> Any:
        with suppress(requests.ConnectionError):
            return requests.post(f"http://127.0.0.1:{port}/graphql", json={"query": query}, timeout=60).json()["data"]

    command = [sys.executable, "-m", "benchhouse", "--home", str(home), "ui", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for sensor in _awaited(lambda: _sensors(ask))["results"]:
                ask(f"mutation {{ stopSensor(id: {json.dumps(sensor['sensorState']['id'])}) {{ __typename }} }}")
            time.sleep(10)  # for the daemon to finish starting
            before_click()
            started = time.perf_counter()
            run = ask(_LAUNCH)["launchRun"]["run"]["id"]
            progress = f'{{ runOrError(runId: "{run}") {{ ... on Run {{ status endTime }} }} }}'
            ended = _awaited(lambda: (state := ask(progress)["runOrError"])["endTime"] and state)
            assert ended["status"] == "SUCCESS", ended
            return time.perf_counter() - started
        finally:
            server.terminate()


def _sensors(ask: Callable[[str], Any]) -> Any:
    repository = 'repositorySelector: {repositoryLocationName: "benchhouse", repositoryName: "__repository__"}'
    answer = ask(f"{{ sensorsOrError({repository}) {{ ... on Sensors {{ results {{ sensorState {{ id }} }} }} }} }}")
    return answer and answer["sensorsOrError"]


def _awaited(answer: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := answer()):
        assert time.monotonic() < deadline
        time.sleep(0.25)
    return found
