"""One form for the values of every reader, and filters that each can be given."""

import json
import math
import operator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

EPOCH = datetime(1970, 1, 1)
COMPARISONS = {"=": operator.eq, "<": operator.lt, ">=": operator.ge}


def canonical(value):
    """Exact, and the same for a number of any type. SparkPipe.java gives this form too."""
    match value:
        case None | bool() | str():
            return value
        case float() if not math.isfinite(value):
            return str(Decimal(value))
        case int() | float() | Decimal():
            text = f"{Decimal(value):f}" if value else "0"
            return text.rstrip("0").rstrip(".") if "." in text else text
        case datetime(tzinfo=None):
            return f"{(value - EPOCH) // timedelta(microseconds=1)} us"
        case datetime():
            return canonical(value.astimezone(UTC).replace(tzinfo=None)) + " UTC"
        case date():
            return f"{(value - EPOCH.date()).days} days"
        case time() | UUID():
            return str(value)
        case bytes():
            return "0x" + value.hex()
        case dict():
            return {name: canonical(field) for name, field in value.items()}
        case [tuple(), *_]:
            return sorted([canonical(key), canonical(item)] for key, item in value)
        case list():
            return [canonical(element) for element in value]
    raise TypeError(type(value))


def in_order(rows):
    """Rows as text, with their columns' names, so that two results can be compared."""
    return sorted(json.dumps(canonical(row), ensure_ascii=False) for row in rows)


@dataclass(frozen=True)
class Filter:
    column: str
    operator: str
    value: object = None

    def keeps(self, row):
        found = row[self.column]
        if self.value is None:
            return (found is None) == (self.operator == "IS NULL")
        return found is not None and COMPARISONS[self.operator](found, self.value)

    def sql(self, quote='"'):
        return f"{quote}{self.column}{quote} {self.operator} {self._literal(quote == '`')}"

    def _literal(self, for_spark):
        match self.value:
            case None:
                return ""
            case str() if for_spark:
                return "'" + self.value.replace("\\", "\\\\").replace("'", "\\'") + "'"
            case str():
                return "'" + self.value.replace("'", "''") + "'"
            case datetime(tzinfo=None):
                return f"{'TIMESTAMP_NTZ' if for_spark else 'TIMESTAMP'} '{self.value}'"
            case datetime():
                return f"{'TIMESTAMP' if for_spark else 'TIMESTAMPTZ'} '{self.value}'"
            case date():
                return f"DATE '{self.value}'"
            case float():
                return f"CAST('{self.value!r}' AS DOUBLE)"
        return canonical(self.value)


def filters_for(rows):
    """Tests of each scalar column against its least, middle and greatest value, and for NULL."""
    found = []
    for column in rows[0] if rows else ():
        values = [row[column] for row in rows if row[column] is not None]
        if all(map(_is_comparable, values)) and values:
            values.sort()
            found += [Filter(column, "=", value) for value in {values[0], values[-1]}]
            found += [Filter(column, name, values[len(values) // 2]) for name in ("<", ">=")]
            found += [Filter(column, "IS NULL"), Filter(column, "IS NOT NULL")]
    return sorted(found, key=repr)


def _is_comparable(value):
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int | Decimal | str | date) and not isinstance(value, bool)
