"""Other people's readers of Delta and Iceberg. Each gives rows for a version of a table."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder
from pyiceberg import expressions
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.table import StaticTable
from pyiceberg.types import ListType, StructType

from harness.engines import DuckDb
from harness.jvm import java, read_line
from other_engines.values import canonical

SPARK = Path(__file__).with_name("spark")


@dataclass(frozen=True)
class Version:
    """`location` is a directory, or a catalog's URL if there is a `name`."""

    format: str
    location: str
    number: int
    name: str | None = None


class SparkError(Exception):
    pass


class Spark:
    name = "spark"
    formats = ("delta", "iceberg")

    def __init__(self, process):
        self._process = process
        self._catalogs = {}
        self._numbers = count()

    @classmethod
    @contextmanager
    def start(cls, directory, s3):
        settings = {
            "spark.master": "local[2]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": False,
            "spark.log.level": "ERROR",
            "spark.sql.warehouse.dir": f"{directory}/warehouse",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.datetime.java8API.enabled": True,
            "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension,"
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
            "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.sql.catalog.default_iceberg": "org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.default_iceberg.type": "hadoop",
            "spark.sql.catalog.default_iceberg.warehouse": f"{directory}/iceberg",
            "spark.sql.catalog.default_iceberg.cache-enabled": False,
            # The tables are tiny.
            "spark.sql.shuffle.partitions": 1,
            "spark.sql.adaptive.enabled": False,
            "spark.sql.codegen.wholeStage": False,
            "spark.databricks.delta.snapshotPartitions": 1,
            "spark.hadoop.fs.s3.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem",
            "spark.hadoop.fs.s3a.endpoint": s3.url,
            "spark.hadoop.fs.s3a.endpoint.region": s3.region,
            "spark.hadoop.fs.s3a.path.style.access": True,
            "spark.hadoop.fs.s3a.access.key": s3.key_id,
            "spark.hadoop.fs.s3a.secret.key": s3.secret,
            "spark.hadoop.fs.s3a.aws.credentials.provider": (
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider"
            ),
        }
        class_path = [(SPARK / "target/classpath.txt").read_text()]
        opened = ("java.nio", "sun.nio.ch", "java.lang.invoke", "java.util", "sun.util.calendar")
        options = ["-Xmx2g", *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in opened)]
        with java(class_path, SPARK / "SparkPipe.java", options=options) as process:
            print(json.dumps(settings), file=process.stdin, flush=True)
            yield cls(process)

    def ask(self, **request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = json.loads(read_line(self._process))
        if "error" in answer:
            raise SparkError(answer["error"])
        return answer["rows"]

    def sql(self, *statements):
        """The rows of the last."""
        return [self.ask(sql=statement) for statement in statements][-1]

    def catalog(self, url, **options):
        """The name under which Spark has a REST catalog."""
        if url not in self._catalogs:
            name = self._catalogs[url] = f"rest{next(self._numbers)}"
            options |= {
                "type": "rest",
                "uri": url,
                "cache-enabled": "false",
                "io-impl": "org.apache.iceberg.hadoop.HadoopFileIO",
            }
            self.sql(
                f"SET spark.sql.catalog.{name}=org.apache.iceberg.spark.SparkCatalog",
                *(f"SET `spark.sql.catalog.{name}.{key}`={text}" for key, text in options.items()),
            )
        return self._catalogs[url]

    def read(self, version, where=None, select="*"):
        source, view = "published", {}
        if version.name:
            source = (
                f"{self.catalog(version.location)}.{version.name} VERSION AS OF {version.number}"
            )
        elif version.format == "delta":
            source = f"delta.`{version.location}` VERSION AS OF {version.number}"
        else:
            view = {"view": source, "location": version.location, "version": version.number}
        condition = where.sql("`") if where else "true"
        return self.ask(sql=f"SELECT {select} FROM {source} WHERE {condition}", **view)


class Kernel:
    name = "kernel"
    formats = ("delta",)

    def __init__(self, spark):
        self._spark = spark

    def read(self, version, where=None):
        """It leaves the filtering of rows to its caller, and may return more than match."""
        condition = {} if where is None else vars(where) | {"value": canonical(where.value)}
        return self._spark.ask(location=version.location, version=version.number, **condition)


class PyIceberg:
    name = "pyiceberg"
    formats = ("iceberg",)

    def __init__(self, s3):
        self._properties = {
            "s3.endpoint": s3.url,
            "s3.region": s3.region,
            "s3.access-key-id": s3.key_id,
            "s3.secret-access-key": s3.secret,
        }

    def catalog(self, url, **options):
        return RestCatalog("lake", uri=url, **self._properties, **options)

    def table(self, version):
        if version.name:
            return self.catalog(version.location).load_table(version.name)
        return StaticTable.from_metadata(version.location, self._properties)

    def as_it_reads(self, version, rows):
        """In any table it takes a NULL list of structs for an empty one, as a test here shows."""
        lists = {
            field.name
            for schema in self.table(version).schemas().values()
            for field in schema.fields
            if isinstance(field.field_type, ListType)
            and isinstance(field.field_type.element_type, StructType)
        }
        return [row | {name: row[name] or [] for name in lists.intersection(row)} for row in rows]

    def read(self, version, where=None):
        condition = expressions.AlwaysTrue()
        if where:
            kind = {
                "=": expressions.EqualTo,
                "<": expressions.LessThan,
                ">=": expressions.GreaterThanOrEqual,
                "IS NULL": expressions.IsNull,
                "IS NOT NULL": expressions.NotNull,
            }[where.operator]
            condition = kind(where.column, *([] if where.value is None else [where.value]))
        scan = self.table(version).scan(row_filter=condition, snapshot_id=version.number)
        return scan.to_arrow().to_pylist()


class Deltalake:
    """Through its SQL engine. Its Arrow reader supports no reader feature that matters here."""

    name = "deltalake"
    formats = ("delta",)

    @staticmethod
    def refuses(version):
        protocol = DeltaTable(version.location, version=version.number).protocol()
        return "typeWidening" in (protocol.reader_features or ())

    def read(self, version, where=None):
        table = DeltaTable(version.location, version=version.number)
        query = f"SELECT * FROM t WHERE {where.sql() if where else 'true'}"
        return pa.table(QueryBuilder().register("t", table).execute(query).read_all()).to_pylist()


class DuckDbExtensions(DuckDb):
    name = "duckdb"
    formats = ("delta", "iceberg")
    extensions = ("httpfs", "avro", "iceberg", "delta")

    def read(self, version, where=None):
        self.execute("DETACH DATABASE IF EXISTS other")
        if version.name:
            self.execute(
                f"ATTACH '' AS other (TYPE iceberg, ENDPOINT '{version.location}',"
                " AUTHORIZATION_TYPE 'none', DEFAULT_SCHEMA 'main')"
            )
            source = f"other.{version.name} AT (VERSION => {version.number})"
        elif version.format == "delta":
            self.execute(
                f"ATTACH '{version.location}' AS other (TYPE delta, VERSION {version.number})"
            )
            source = "other"
        else:
            source = f"iceberg_scan('{version.location}', snapshot_from_id = {version.number})"
        query = f"FROM {source} WHERE {where.sql() if where else 'true'}"
        return self._connection.execute(query).to_arrow_table().to_pylist()
