"""Every value is the same to both sides: inlined, flushed, in files and merged."""

import pytest

from harness.engines import text_rows
from harness.history import FLUSH, MERGE
from harness.samples import BEYOND_THE_REFERENCE, FAMILIES


def store(writer, samples):
    """Fills two tables for each sample. A file for each value puts every value into statistics."""
    writer.run(
        "CREATE SCHEMA inlined",
        "CREATE SCHEMA filed",
        "CALL lake.set_option('data_inlining_row_limit', 0, schema => 'filed')",
        "BEGIN",
    )
    for name, sample in samples.items():
        values = [f"({key}, {literal})" for key, literal in enumerate(sample.literals)]
        writer.run(
            f"CREATE TABLE inlined.{name} (k INTEGER, v {sample.type})",
            f"CREATE TABLE filed.{name} (k INTEGER, v {sample.type})",
            f"INSERT INTO inlined.{name} VALUES {', '.join(values)}",
            *(f"INSERT INTO filed.{name} VALUES {row}" for row in values),
        )
    writer.run("COMMIT")


def queries(sample):
    yield "SELECT k, v, v IS NULL, typeof(v) FROM @"
    if sample.probes:
        yield "SELECT min(v), max(v) FROM @"
        probes = sample.literals[:-1][: sample.probes]
        tests = ["IS NULL", f"> {probes[0]}", *(f"= {probe}" for probe in probes)]
        yield " UNION ALL ".join(f"SELECT {n}, k FROM @ WHERE v {t}" for n, t in enumerate(tests))


def check(reader, samples):
    """Compares with what the reader's own engine makes of the literals."""
    for name, sample in samples.items():
        literals = " UNION ALL ".join(
            f"SELECT {key} AS k, {literal} AS v" for key, literal in enumerate(sample.literals)
        )
        for query in queries(sample):
            expected = text_rows(reader.engine, query.replace("@", f"({literals})"))
            for table in (f"inlined.{name}", f"filed.{name}"):
                assert reader.rows(query.replace("@", table)) == expected, table


@pytest.mark.parametrize("family", FAMILIES)
def test_the_other_side_reads_every_type(writer, family):
    samples = FAMILIES[family]
    store(writer, samples)
    check(writer.other, samples)
    # So each side also moves the other's values from the catalog and from files to new files.
    writer.other.run(FLUSH, MERGE)
    check(writer, samples)


def test_values_that_the_reference_cannot_write_stay_exact(lake):
    store(lake.pintail, BEYOND_THE_REFERENCE)
    check(lake.reference, BEYOND_THE_REFERENCE)
    lake.pintail.run(FLUSH, MERGE)
    check(lake.reference, BEYOND_THE_REFERENCE)
