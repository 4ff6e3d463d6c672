"""Spark on loopback, with only Pintail's jar added."""

import os
import sys

from pyspark.sql import SparkSession

from harness.jvm import ROOT

JAR = ROOT / "spark/target/pintail-spark.jar"
JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Daws.disableEc2Metadata=true"

os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    PYSPARK_PYTHON=sys.executable,
    SPARK_LOCAL_HOSTNAME="127.0.0.1",
    SPARK_LOCAL_IP="127.0.0.1",
    SPARK_SCALA_VERSION="2.13",
)


def start(master, scratch, **settings):
    builder = SparkSession.builder.master(master).config(
        map={
            "spark.jars": str(JAR),
            "spark.driver.extraJavaOptions": f"{JAVA_OPTIONS} -Djava.io.tmpdir={scratch}",
            "spark.executor.extraJavaOptions": f"{JAVA_OPTIONS} -Djava.io.tmpdir={scratch}",
            "spark.master.rest.enabled": "false",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": f"{scratch}/warehouse",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            **settings,
        }
    )
    return builder.getOrCreate()


def catalog_settings(lake, s3=None):
    """What makes a lake the default catalog."""
    options = {"metadata-path": lake.location, "data-path": f"{lake.data}/", **(s3 or {})}
    return {
        "spark.sql.catalog.lake": "dev.pintail.spark.PintailCatalog",
        "spark.sql.defaultCatalog": "lake",
        **{f"spark.sql.catalog.lake.{key}": value for key, value in options.items()},
    }
