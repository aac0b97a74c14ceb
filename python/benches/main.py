"""Times the Python package beside GeoPandas and Shapely, and checks that results agree."""

import argparse
import os
from pathlib import Path

import functions
import joins

import flatcl


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="joins, functions, or functions' names")
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 1_000_000, 5_000_000])
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for Shapely")
    real = Path(__file__).resolve().parents[3] / "shared" / "data" / "real"
    parser.add_argument("--data", type=Path, default=real, help="the real data sets' folder")
    options = parser.parse_args()
    if not (options.data / "countries.parquet").exists():
        parser.error(f"{options.data} does not hold the real data sets")
    sections = {"joins", "functions"}
    names = [name for name in options.only if name not in sections]
    if unknown := set(names) - {case.name for case in functions.cases()}:
        parser.error(f"there is nothing called {', '.join(sorted(unknown))}")
    wanted = options.only or sections

    print(f"# Python on {flatcl.device().name}, with {os.cpu_count()} host cores")
    for rows in options.rows:
        if "joins" in wanted:
            joins.run(options.data, rows)
        if "functions" in wanted or names:
            functions.run(options.data, rows, options.threads, names)


if __name__ == "__main__":
    main()
