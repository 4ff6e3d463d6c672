"""Transfers from many processes, beside maintenance, kills and DuckDB, never make or lose money."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

import pytest

from harness.bank import ACCOUNTS, SETUP, Bank
from harness.books import Books
from harness.engines import rows
from harness.history import FLUSH

LONG = int(os.environ.get("BANK_TRANSFERS", 0))
SAMPLED_SNAPSHOTS = 40 if LONG else 5


# The short form leaves the crowd to PostgreSQL, as starting the JVMs takes most of its time.
@pytest.mark.parametrize(
    ("catalog", "tellers", "transfers"),
    [("postgres", 8, LONG or 100), ("sqlite", 8 if LONG else 2, LONG or 60)],
)
def test_transfers_keep_the_total_at_every_snapshot(lake, tellers, transfers):
    lake.keep_both_attached()
    lake.pintail.run(*SETUP)
    opening = lake.pintail.snapshot()
    start = time.monotonic()
    with TemporaryDirectory() as folder:
        bank = Bank(lake, folder, tellers, transfers)
        bank.run()
    print(f"{len(bank.acknowledged)} transfers in {time.monotonic() - start:.0f} s: {bank.counts}")
    assert len(bank.acknowledged) >= transfers
    for event in ("pintail payrolls", "reference transfers", "kills of a teller"):
        assert bank.counts[event], event

    books = Books(lake.pintail, opening)
    assert all([books.flushes, books.merges, books.rewrites, bank.counts["files cleaned up"]])
    made = books.transfers()
    assert made == bank.acknowledged | {t: bank.in_doubt[t] for t in bank.in_doubt if t in made}
    books.check_feed(lake.pintail, opening + 1, books.last)
    assert lake.pintail.rows("FROM lake.verify()") == []
    lake.expect("SELECT count(*), count(DISTINCT rowid) FROM accounts", rows((ACCOUNTS, ACCOUNTS)))

    sample = random.Random(0).sample(range(opening + 1, books.last), SAMPLED_SNAPSHOTS)
    maintained = books.flushes | books.merges | books.rewrites
    versions = {opening, books.last, *sample, *maintained, *(after - 1 for after in maintained)}
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda side: books.check_versions(side, versions), lake.sides))

    # DuckDB's feed misdates deletions over a span, and repeats those that are not flushed: see
    # test_reference_faults.py. So it is asked for all insertions, and for single snapshots.
    lake.pintail.run(FLUSH)
    books.check_insertions(lake.reference)
    for snapshot in (*sample, max(books.rewrites)):
        books.check_feed(lake.reference, snapshot, snapshot)
    assert lake.pintail.rows("FROM lake.verify()") == []
    print(
        f"Checked {books.last - opening} snapshots, {len(versions)} of them by time travel,"
        f" after {time.monotonic() - start:.0f} s. Of {len(bank.in_doubt)} transfers in doubt,"
        f" {len(made) - len(bank.acknowledged)} were made."
    )
