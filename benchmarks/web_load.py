"""Many tables at once, at a human pace, beside one idle table. All of it is on loopback.

    python benchmarks/web_load.py [--tables 200] [--seconds 60] [--agent champion]

At each table a program plays an agent as a page does: it follows the event stream, thinks for one
to five seconds, and starts a new game when one ends. A move's time runs from sending it to its
acknowledgement. At the end the server is killed and started again, and every game must be at or
past its last acknowledged move.
"""

import argparse
import asyncio
import gc
import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np

THINKING = (1.0, 5.0)
# One table at a human pace would take too long to give a 99th percentile. It is idle all the same.
LONE_THINKING = (0.05, 0.15)


@dataclass
class Log:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    acknowledged: dict[tuple[str, str], int] = field(default_factory=dict)
    """The latest version, by each game's path and token."""


@contextmanager
def server(db: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "dicewise", "serve", "--port=0", "--no-browser", f"--db={db}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


def client(url: str) -> httpx.AsyncClient:
    return httpx.AsyncClient(base_url=url, timeout=30, trust_env=False, verify=False)


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def choose(legal: dict[str, Any]) -> dict[str, Any]:
    if legal["challenge"] and (not legal["bids"] or random.random() < 0.4):
        return {"challenge": legal["challenge"][0]}
    return {"bid": random.choice(legal["bids"][:3])}


async def play(site: httpx.AsyncClient, agent: str, pause: tuple[float, float], log: Log) -> None:
    setup = {"seats": ["human", agent], "pace": pause[0]}
    game = (await site.post("/api/games", json=setup)).raise_for_status().json()
    path, token = f"/api/games/{game['id']}", game["tokens"]["0"]
    async with site.stream("GET", f"{path}/events", headers=bearer(token)) as events:
        async for line in events.raise_for_status().aiter_lines():
            view = json.loads(line[6:]) if line.startswith("data: ") else {}
            if view.get("winner") is not None:
                return
            if view.get("legal"):
                await asyncio.sleep(random.uniform(*pause))
                move = {"version": view["version"], "move": choose(view["legal"])}
                start = time.perf_counter()
                answer = await site.post(f"{path}/moves", json=move, headers=bearer(token))
                log.seconds.append(time.perf_counter() - start)
                log.acknowledged[path, token] = answer.raise_for_status().json()["version"]


async def load(
    url: str, tables: int, agent: str, pause: tuple[float, float], seconds: float
) -> Log:
    log = Log()

    async def table(site: httpx.AsyncClient) -> None:
        await asyncio.sleep(random.uniform(0, pause[1]))
        async with site:
            try:
                while True:
                    await play(site, agent, pause, log)
            except httpx.HTTPError as error:
                log.errors.append(repr(error))

    sites = [client(url) for _ in range(tables)]
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*map(table, sites))
    return log


async def count_lost(url: str, log: Log) -> int:
    async with client(url) as site:
        lost = 0
        for (path, token), version in log.acknowledged.items():
            view = (await site.get(path, headers=bearer(token))).raise_for_status().json()
            lost += max(0, version - view["version"])
    return lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--agent", default="champion")
    options = parser.parse_args()
    gc.disable()  # A pause of this program's own would be laid on the server.
    print("| tables | moves | median | 99th percentile | errors | lost |\n" + "| --- " * 6 + "|")
    slowest = []
    for tables, pause in (1, LONE_THINKING), (options.tables, THINKING):
        with TemporaryDirectory() as folder:
            with server(db := Path(folder, "games.db")) as url:
                log = asyncio.run(load(url, tables, options.agent, pause, options.seconds))
            with server(db) as url:
                lost = asyncio.run(count_lost(url, log))
        middle, slow = 1000 * np.quantile(log.seconds, [0.5, 0.99])
        slowest.append(slow)
        print(
            f"| {tables} | {len(log.seconds):,} | {middle:.1f} ms | {slow:.1f} ms "
            f"| {len(log.errors)} | {lost} |",
            *log.errors[:3],
            flush=True,
        )
    print(f"The 99th percentile is {slowest[1] / slowest[0]:.1f} times that of one table.")


if __name__ == "__main__":
    main()
