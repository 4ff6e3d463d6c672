"""The model test's histories, published after each step, with cleanup among the steps."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness.engines import Pintail
from harness.jvm import ROOT, java, read_line
from other_engines.lakes import FORMATS
from other_engines.readers import Version


@dataclass
class Published:
    rows: list
    lake_files: list


def test_every_reader_gets_every_version(unattached, judges, pyiceberg, seed):
    lake = unattached
    published = {}
    served = {}
    newest = {}
    class_path = [Pintail.class_path(), ROOT / "testkit/target/classes"]
    main = "dev.pintail.testkit.history.WatchedHistory"
    with java(class_path, main, [lake.directory, str(seed)]) as history:
        assert read_line(history) == "paused\n"
        lake.attach()
        with lake.served() as url:
            while True:
                for table in lake.tables():
                    name = table.removeprefix("main.")
                    files = lake.run(f"SELECT data_file FROM lake.list_files('{name}')")
                    now = Published(lake.rows(table), [file for (file,) in files])
                    for format in FORMATS:
                        version = lake.publish(table, format)
                        published.setdefault(version, now)
                        newest[version.location] = version
                    # The catalog shows each commit at once.
                    version = Version("iceberg", url, 0, table)
                    current = pyiceberg.table(version).current_snapshot().snapshot_id
                    judges.check_one(pyiceberg, replace(version, number=current), now.rows)
                    served[table, current] = now.rows
                print(file=history.stdin, flush=True)
                if read_line(history) == "finished\n":
                    break
            check_served(lake, judges, pyiceberg, url, served)

    lake.run(
        "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)",
        "CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)",
    )
    assert len(published) > 10
    for position, (version, then) in enumerate(published.items()):
        is_newest = newest[version.location] == version
        if is_newest or all(Path(file).exists() for file in then.lake_files):
            for_spark = is_newest or position % 7 == 0 or judges.thorough
            judges.check(version, then.rows, is_newest, without=() if for_spark else ("spark",))


def check_served(lake, judges, pyiceberg, url, seen):
    """Merges have replaced the files of old snapshots since they were first served."""
    unexpired = {int(id) for (id,) in lake.run("SELECT snapshot_id FROM lake.snapshots()")}
    for table in lake.tables():
        version = Version("iceberg", url, 0, table)
        *older, newest = (each.snapshot_id for each in pyiceberg.table(version).snapshots())
        judges.check(replace(version, number=newest), lake.rows(table))
        for number in unexpired.intersection(older):
            if (table, number) in seen:
                without = () if judges.thorough else ("spark",)
                judges.check(replace(version, number=number), seen[table, number], False, without)
