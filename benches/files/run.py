"""Times the `flatcl` command from file to file, start-up included, beside its peers."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import operations
from processes import Command, Run, call, run

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["countries", "nyc_taxi_zones", "time_zones"]
FORMATS = ["parquet", "arrow", "fgb", "gpkg", "geojson", "geojsonl", "csv"]


def column(table: str, place: int) -> list[str]:
    return [line.split(",")[place] for line in table.splitlines()[1:]]


@dataclass
class Bench:
    options: argparse.Namespace
    flatcl: Command
    folder: Path

    def real(self, name: str) -> Path:
        return Path(self.options.data) / f"{name}.parquet"

    def count(self, title: str, left: Path, layer: str, peers: list[str]) -> Run:
        right = self.folder / "right.parquet"
        call("inputs", "numbered", self.real(layer), right)
        own = self.flatcl.timed("join", left, right, "--count")
        counts = [
            [row, int(count)] for row, count in enumerate(column(own.output, 1)) if count != "0"
        ]
        print(f"{title} in {layer}: {sum(count for _, count in counts):,} matches")
        print(f"  {'flatcl':24}{own}")
        for name in peers:
            peer = call("peers", f"{name}_counts", left, right)
            if json.loads(peer.output) != counts:
                sys.exit(f"{name} gives other counts")
            print(
                f"  {name:24}{peer} {peer.seconds / own.seconds:6.1f}x flatcl's time, equal counts"
            )
        return own

    def sample(self) -> None:
        sample = ROOT / "data" / "sample"
        files = sample / "cities.csv", sample / "countries.geojson"
        print(
            f"{'The sample join':26}{self.flatcl.timed('join', *files, '--predicate', 'within', '--count')}"
        )

    def points(self) -> None:
        points = self.folder / "points.parquet"
        for layer in self.options.layers:
            bounds = self.flatcl.once(
                "measure", self.real(layer), "--ops", "bounds", "--planar"
            ).output
            sides = [list(map(float, column(bounds, place))) for place in range(-4, 0)]
            box = [min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])]
            call("inputs", "points", self.real(layer), json.dumps(box), self.options.points, points)
            own = self.count(f"{self.options.points:,} points", points, layer, self.options.peers)
            reads = [
                float(call("peers", "pyarrow_read", points).output)
                for _ in range(self.options.runs)
            ]
            read = statistics.median(reads)
            print(
                f"  {'pyarrow only reads them':24}{read:7.2f} s; flatcl takes {own.seconds / read:.2f}x that"
            )

    def lines(self) -> None:
        self.count("Roads", self.real("roads"), "countries", self.options.peers)

    def formats(self) -> None:
        """Converts to each format from Parquet, and from each to Arrow, which costs next to nothing."""
        fixes = self.folder / "fixes.csv"
        call("inputs", "fixes", self.options.points, fixes)
        for options in [["--count"], ["--sum", "fare"]]:
            title = f"{self.options.points:,} CSV fixes in countries, {' '.join(options)}"
            print(f"{title:50}{self.flatcl.timed('join', fixes, self.real('countries'), *options)}")
        call("inputs", "fixes", 1_000_000, fixes)
        source, back = self.folder / "source.parquet", self.folder / "back.arrow"
        inputs = {"1,000,000 points": [fixes], "391,500 buildings": [self.real("buildings")] * 10}
        for title, files in inputs.items():
            self.flatcl.once("apply", *files, "-o", source)
            print(f"{title:22}{'write':>9}{'read':>21}{'file':>20}")
            for extension in [*FORMATS, "png"]:
                file = self.folder / f"copy.{extension}"
                write = self.flatcl.once("apply", source, "-o", file)
                read = (
                    "" if extension == "png" else str(self.flatcl.once("apply", file, "-o", back))
                )
                print(f"  {extension:20}{write}  {read:19} {file.stat().st_size / 1e6:6.0f} MB")
                file.unlink()
            if "geopandas" in self.options.peers:
                call("inputs", "shapefile", source, self.folder / "drawn.shp")
                print(
                    f"  {'shp':41}{self.flatcl.once('apply', self.folder / 'drawn.shp', '-o', back)}"
                )

    def operations(self) -> None:
        options = self.options
        for rows in options.rows:
            data = Path(options.data)
            operations.run(self.flatcl, data, self.folder, rows, options.peers, options.only)


def main() -> None:
    sections = ["sample", "points", "lines", "formats", "operations"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=sections, help=f"any of {sections}")
    parser.add_argument("--binary", default=ROOT / "target" / "release" / "flatcl")
    parser.add_argument("--data", default=ROOT.parent / "shared" / "data" / "real")
    parser.add_argument("--points", type=int, default=10_000_000)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 1_000_000, 5_000_000])
    parser.add_argument("--only", nargs="+", default=[], help="parts of operations' names")
    parser.add_argument("--folder", help="keeps the operations' inputs there, for the next run")
    parser.add_argument("--layers", nargs="+", default=LAYERS, choices=LAYERS)
    parser.add_argument("--peers", nargs="*", default=["sedonadb", "geopandas"], help="may be none")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"no such section: {', '.join(unknown)}")
    if not Path(options.data).is_dir():
        print(f"SKIPPED all but the sample: the public files are not in {options.data}")
        options.sections = ["sample"]
    print(f"{run(options.binary, 'devices').output.splitlines()[-1]} {os.cpu_count()} host cores.")
    with tempfile.TemporaryDirectory(prefix="flatcl-bench-") as folder:
        for section in options.sections:
            flatcl = Command(options.binary, options.runs)
            getattr(Bench(options, flatcl, Path(options.folder or folder)), section)()


if __name__ == "__main__":
    main()
