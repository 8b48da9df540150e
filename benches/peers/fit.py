#!/usr/bin/env python3
"""Time statsmodels' maximum-likelihood fit. It is called like peers.py, and reports the variances as "last".

WORKLOAD is "fit-level" or "fit-trend", with "-gaps" appended to drop 10% of the rows.
"""

import json
import sys
from pathlib import Path

import numpy as np
import peers
from statsmodels.tsa.statespace.structural import UnobservedComponents

LEVEL = {"parameters": {"r": 1, "q": 1}, "A": 1, "H": 1, "Q": "q", "R": "r"}
TREND = {"parameters": {"r": 1, "q": 1, "s": 1}, "A": [[1, 1], [0, 1]], "H": [[1, 0]],
         "Q": [["q", 0], [0, "s"]], "R": "r"}


def main() -> None:
    name, rows, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    has_trend = "trend" in name
    rng = np.random.default_rng(1)
    slope = 0.3 * rng.normal(size=rows).cumsum() * has_trend
    z = (slope + 1.5 * rng.normal(size=rows)).cumsum() + 2 * rng.normal(size=rows)
    if "-gaps" in name:
        z[2:][rng.random(rows - 2) < 0.1] = np.nan
    model = UnobservedComponents(z, "lltrend" if has_trend else "llevel", use_exact_diffuse=True)

    def run() -> np.ndarray:
        return model.fit(disp=False, return_params=True)

    folder.mkdir(parents=True, exist_ok=True)
    z.tofile(folder / "z.f64")
    (folder / "model.json").write_text(json.dumps(TREND if has_trend else LEVEL))
    print(json.dumps({"last": run().tolist(), "ns": {"statsmodels": peers.median_ns(run, rows)}}))


if __name__ == "__main__":
    main()
