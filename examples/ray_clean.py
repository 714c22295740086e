"""Cleans up a folder of modules with Ray Data, and writes a table with a row for each.

It joins the cluster that RAY_ADDRESS names. Without that, it starts a Ray of its own.
"""

import argparse
import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import irfold

COUNTS = [
    "functions",
    "changed_functions",
    "optnone_functions",
    "instructions",
    "removed_instructions",
]


def clean(row: dict[str, str], source: Path, destination: Path) -> dict[str, Any]:
    """Clean one module. A failure goes into its row, and leaves no file."""
    name = row["module"]
    output = destination / name
    try:
        output.unlink(missing_ok=True)
        # Ray gives each task one processor.
        module, report = irfold.simplify_with_report(
            (source / name).read_bytes(), clean=True, explain=False, threads=1
        )
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(module)
    except (irfold.Error, OSError) as error:
        return {"module": name, **dict.fromkeys(COUNTS, 0), "error": str(error)}
    return {"module": name, **{count: getattr(report, count) for count in COUNTS}, "error": ""}


@contextmanager
def private_ray() -> Iterator[None]:
    """A Ray on the loopback address that contacts no other host. Enter before importing ray."""
    with tempfile.TemporaryDirectory() as home:
        # Even with usage statistics off, Ray asks the clouds' metadata services where it is
        # running, unless it finds a cluster's configuration in the home folder.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        os.environ.update(
            HOME=home,
            PYTHONUSERBASE=site.getuserbase(),
            RAY_USAGE_STATS_ENABLED="0",
            # On Linux too, this picks the loopback address in place of the route to the internet.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        )
        import ray

        # Ray would also ask a metadata service about any TPU that it found.
        with ray.init("local", include_dashboard=False, num_gpus=0, resources={"TPU": 0}):
            yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder of .ll and .bc files")
    parser.add_argument(
        "destination", type=Path, help="gets modules/ and the Parquet table counts/"
    )
    args = parser.parse_args()
    source, destination = args.source.resolve(), args.destination.resolve()
    if destination.is_relative_to(source) or source.is_relative_to(destination):
        parser.error("neither folder may be inside the other")
    paths = sorted(path for path in source.rglob("*") if path.suffix in (".ll", ".bc"))
    if not paths:
        parser.error(f"{source} has no .ll or .bc file")

    with nullcontext() if os.environ.get("RAY_ADDRESS") else private_ray():
        import ray.data

        # Only names and counts pass through Ray. Each worker reads and writes its own modules.
        names = ray.data.from_items([{"module": str(path.relative_to(source))} for path in paths])
        table = names.map(clean, fn_args=(source, destination / "modules"))
        table.write_parquet(str(destination / "counts"), mode=ray.data.SaveMode.OVERWRITE)


if __name__ == "__main__":
    main()
