"""A thousand phones answer in one room, while a real Chromium shows its board."""

import asyncio
import csv
import json
import os
import re
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from gzip import decompress
from urllib.parse import urljoin, urlsplit

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from harness.servers import launch_chromium, serving

_PHONES, _ARRIVAL_SECONDS, _NEWS_SECONDS = 1000, 8.0, 5.0
#: Notes when each count has been painted. The dots are drawn in the same step as the count.
_WATCH = """() => {
  const count = document.querySelector(".lab-count");
  window.painted = [];
  new MutationObserver(() => {
    const answers = Number(count.textContent.replace(/\\D/g, ""));
    requestAnimationFrame(() => setTimeout(() => painted.push([answers, Date.now() / 1000])));
  }).observe(count, { childList: true, characterData: true, subtree: true });
}"""


async def _fetch(address: str, token: str = "", sent: object = None) -> bytes:
    """One request on a connection of its own: a POST if there is a `token`."""
    url, body = urlsplit(address), json.dumps(sent) * bool(token)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    writer.write(
        f"{'POST' if token else 'GET'} {url.path} HTTP/1.0\r\nHost: {url.netloc}\r\n"
        f"Accept-Encoding: gzip\r\nX-Lab: {token}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    head, _, content = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    if head.split()[1] != b"200":
        raise RuntimeError(f"{address}: {content!r}")
    return content


async def _class(room: str, guesses: list[float]) -> tuple[float, dict[float, float], float, int]:
    """When it began, when each guess was sent, when the last was taken, and a phone's bytes."""
    named = re.findall(r'(?:src|href)="(\.\./[^"]+)"', decompress(await _fetch(room)).decode())
    files = [room, *(urljoin(room, each) for each in named)]
    size = sum([len(await _fetch(each)) for each in files])
    sent, taken, began = {}, [], time.time()

    async def phone(number: int, guess: float) -> None:
        await asyncio.sleep(_ARRIVAL_SECONDS * number / len(guesses))
        token = secrets.token_hex(16)
        for each in files:
            await _fetch(each)
        await _fetch(f"{room}/join", token)
        sent[guess] = time.time()
        await _fetch(f"{room}/answer", token, [guess])
        taken.append(time.time())
        await asyncio.sleep(_NEWS_SECONDS)
        await _fetch(f"{room}/news", token)

    async with asyncio.timeout(120):
        await asyncio.gather(*(phone(*each) for each in enumerate(guesses)))
    return began, sent, max(taken), size


def main() -> None:
    print(f"{_PHONES:,} phones arrive over {_ARRIVAL_SECONDS:g} s, load a room, join and answer")
    guesses = np.random.default_rng(0).uniform(0, 1, _PHONES).tolist()
    with serving() as server, sync_playwright() as playwright, ThreadPoolExecutor() as thread:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{server.address}/threshold?projector=1")
        page.get_by_role("button", name="Ask the room").click()
        page.get_by_text("0 answers").wait_for()
        page.evaluate(_WATCH)
        process = psutil.Process(server.process.pid)
        before = sum(process.cpu_times()[:2])
        room = page.url.removesuffix("#board")
        began, sent, ended, size = thread.submit(asyncio.run, _class(room, guesses)).result()
        work = sum(process.cpu_times()[:2]) - before
        counts, times = np.array(page.evaluate("painted")).T
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        _, *rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    kept = [float(guess) for (guess,) in rows]  # in the order in which they were counted
    waits = [times[np.searchsorted(counts, n)] - sent[guess] for n, guess in enumerate(kept, 1)]
    print(f"  all answered after {ended - began:.1f} s; {len(set(guesses) - set(kept))} lost")
    print(f"  from phone to projector: median {np.median(waits):.2f} s, longest {max(waits):.2f} s")
    print(f"  {size / 1000:.0f} kB a phone; {work:.1f} s of the server's CPU")
    print(f"  load average {psutil.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
