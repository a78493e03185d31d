"""Every page's time on the server for one visitor: as it opens, and on a large input."""

import asyncio
from statistics import median

from benchmarks.client import visiting
from benchmarks.contenders import OURS
from pages.parts.course import LESSONS

#: Each lesson at or near the most that it accepts, with {} for a number that defeats caches.
_LARGE = {
    "": "seed={}&size=1000",
    "bus": "seed={}&size=1000",
    "threshold": "seed={}&n=100000&view=ridge",
    "censored": "seed={}&size=1000&view=weibull",
    "covariance": "seed={}&size=1000&view=all&start=6,0,23",
    "normal": "seed={}&size=1000",
    "invariance": "k={}&n=1000&g=sawtooth",
    "roots": "data={}," + ",".join(str(i * i) for i in range(2, 40)),
    "sufficiency": "model=cauchy&data={},2,3,5,8,13,21,34,45,55",
    "cramer-rao": "view=variance&model=cauchy&n=100&seed={}",
    "intervals": "example=gamma&size=1000&seed={}",
    "sampling": "view=coverage&example=weibull&size=1000&seed={}",
    "optimisers": "example=cauchy&seed={}",
    "fit": "source=paste&model=weibull&data={},"
    + ",".join(str(i * 7 % 101 + 1) for i in range(600)),
    "formula": "f=k/b*(x/b)^(k-1)*exp(-(x/b)^k)&support=x>0&parameters=k>0;b>0&data={},2,3,5,8",
    "practice": "code=set{}",
}


async def _time(address: str, path: str) -> str:
    async with visiting(address, path) as client:
        await client.run()
        kilobytes = client.received / 1e3
        usual = median([await client.change() for _ in range(15)])
        large = []
        for number in range(1, 4):
            client.query = _LARGE[path].format(number)
            large.append(await client.run())
        line = f"a change {1e3 * usual:5.0f}  large {1e3 * median(large):6.0f}  {kilobytes:4.0f} kB"
        return f"  /{path:12} {line} {' '.join(client.messages)}"


def main() -> None:
    print("Each page for one visitor: median ms from request to last message, and the page's size")
    with OURS.start() as server:
        for lesson in LESSONS:
            print(asyncio.run(_time(server.address, lesson.path)), flush=True)
