"""Awkward values of every type, as SQL."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    type: str
    values: tuple[str, ...]
    # How many of the values to look for with filters. With none, min and max are left out too.
    probes: int = 9

    @property
    def literals(self):
        return [f"CAST({value} AS {self.type})" for value in (*self.values, "NULL")]


def _texts(sql_type, *texts, **settings):
    return Sample(
        sql_type, tuple("'" + text.replace("'", "''") + "'" for text in texts), **settings
    )


def _signed(sql_type, bits):
    return _texts(sql_type, "0", str(-(2 ** (bits - 1))), str(2 ** (bits - 1) - 1))


def _unsigned(sql_type, bits):
    return _texts(sql_type, "9", "0", str(2**bits - 1))


def _nested(sql_type, *values):
    return Sample(sql_type, values, probes=0)


_AWKWARD = r"'it''s, a\b [c] {d=e} ' || chr(34)"

_NUMBERS = {
    "boolean": _texts("BOOLEAN", "true", "false"),
    "int8": _signed("TINYINT", 8),
    "int16": _signed("SMALLINT", 16),
    "int32": _signed("INTEGER", 32),
    "int64": _signed("BIGINT", 64),
    "uint8": _unsigned("UTINYINT", 8),
    "uint16": _unsigned("USMALLINT", 16),
    "uint32": _unsigned("UINTEGER", 32),
    "uint64": _unsigned("UBIGINT", 64),
    "int128": _texts("HUGEINT", "-7", "9007199254740992"),
    "uint128": _texts("UHUGEINT", "0", "9007199254740992"),
    # The reference's filters miss the last two, even in its own files.
    "float32": _texts("FLOAT", "0.1", "-inf", "nan", "1e-45", "3.4028235e38", probes=3),
    "float64": _texts("DOUBLE", "0.1", "5e-324", "-1.7976931348623157e308", "inf", "nan"),
    "decimal4": _texts("DECIMAL(4,4)", "0.5", "-0.9999"),
    "decimal18": _texts("DECIMAL(18,3)", "-0.25", "999999999999999.999"),
    "decimal38": _texts("DECIMAL(38,10)", "0.0000000001", "-" + "9" * 28 + "." + "9" * 10),
}

_TIMES = {
    "date": _texts("DATE", "2024-02-29", "0044-03-15 (BC)", "12345-01-01", "infinity", "-infinity"),
    "time": _texts("TIME", "12:30:00.12", "00:00:00", "23:59:59.999999", "24:00:00"),
    "timetz": _texts("TIMETZ", "12:30:00.12+00", "00:00:00+00"),
    "timestamp": _texts(
        "TIMESTAMP", "1969-12-31 23:59:59.999999", "0044-03-15 (BC) 01:00:00", "infinity"
    ),
    "timestamp_s": _texts("TIMESTAMP_S", "1969-12-31 23:59:59", "9999-12-31 23:59:59"),
    "timestamp_ms": _texts("TIMESTAMP_MS", "1969-12-31 23:59:59.999", "2024-01-15", "-infinity"),
    "timestamp_ns": _texts(
        "TIMESTAMP_NS", "1969-12-31 23:59:59.999999999", "2262-04-11 23:47:16.854775", "infinity"
    ),
    "timestamptz": _texts(
        "TIMESTAMPTZ", "2024-01-15 12:30:00.12+05:30", "1500-01-01 00:00:00+00", "-infinity"
    ),
    "interval": _texts("INTERVAL", "1 year 2 months 3 days 04:05:06.789", "0 seconds", "100 hours"),
}

_STRINGS = {
    "varchar": _texts(
        "VARCHAR", "", "NULL", "it's a\\b\n", "\ufffd", "\U0001f986", "é" * 200 + "z"
    ),
    # The reference cannot filter by a string with a NUL in it.
    "varchar_nul": Sample("VARCHAR", ("'b'", "'a' || chr(0) || 'b'", "'c' || chr(0)"), probes=1),
    "json": _nested("JSON", """'{"a": [1, null, "é"]}'""", "'null'"),
    "blob": _texts("BLOB", "ab", "", r"\x00\xFF\x27\x5C", r"\xFF" * 300),
    "uuid": _texts(
        "UUID",
        "79c3e09f-677c-4bbd-a479-3f349cb785e7",
        "00000000-0000-0000-0000-000000000000",
        "ffffffff-ffff-ffff-ffff-ffffffffffff",
    ),
}

_NESTED = {
    "list": _nested("VARCHAR[]", "[]", f"['', NULL, 'null', ' a', {_AWKWARD}]"),
    "list_of_lists": _nested("DOUBLE[][]", "[[0.1, 'nan'::DOUBLE], NULL, [], [NULL]]"),
    "list_of_structs": _nested(
        "STRUCT(d DATE, b BLOB, t TIMESTAMPTZ)[]",
        r"[{d: '2024-01-01', b: '\x00,'::BLOB, t: '2024-01-01 01:02:03+02'}, NULL]",
    ),
    "map": _nested("MAP(VARCHAR, INTEGER[])", "MAP {}", f"MAP {{{_AWKWARD}: [1, NULL], '': NULL}}"),
    "struct": _nested(
        'STRUCT(n INTEGER, "a b" STRUCT(s VARCHAR, l BOOLEAN[]))',
        "{n: 1, 'a b': {s: 'x, y', l: [true, NULL]}}",
        "{n: NULL, 'a b': NULL}",
    ),
    "variant": _nested(
        "VARIANT", "42", "'text'", "{a: 1, b: [1.5, NULL], c: {d: DATE '2024-01-01'}}", "[true]"
    ),
    "geometry": _nested(
        "GEOMETRY", "'POINT (1 2)'", "'LINESTRING Z (0 0 1, -1.5 2 3)'", "'POLYGON EMPTY'"
    ),
}

FAMILIES = {"numbers": _NUMBERS, "times": _TIMES, "strings": _STRINGS, "nested": _NESTED}

# The reference changes or refuses these when it writes them, but can read them.
BEYOND_THE_REFERENCE = {
    "timestamp_s": _texts("TIMESTAMP_S", "2024-01-01", "infinity"),
    "awkward_struct": _nested("STRUCT(s VARCHAR, d DATE)", f"{{s: {_AWKWARD}, d: '2024-01-01'}}"),
    "int128": _texts("HUGEINT", "9007199254740993", "9" * 38, str(2**127 - 1), str(-(2**127))),
    "uint128": _texts("UHUGEINT", "9007199254740993", str(2**128 - 1)),
    "interval": _texts("INTERVAL", "1 day", "00:00:00.000001", "-1 month 2 days", "2000 hours"),
    "timetz": _texts("TIMETZ", "01:00:00+00", "12:30:00+02", "00:00:00-15:59"),
    "nested": _nested(
        "STRUCT(n HUGEINT, i INTERVAL)[]",
        "[{n: 9007199254740993, i: INTERVAL 1 DAY}]",
        f"[{{n: {2**127 - 1}, i: INTERVAL 1 MICROSECOND}}, NULL]",
    ),
}
