"""Copies the table `source` to `sink`, one snapshot in each batch."""

import json
import sys

from sessions import start

scratch, settings = sys.argv[1], json.loads(sys.argv[2])
spark = start("local[2]", scratch, **settings)
query = (
    spark.readStream.options(startingVersion=0, maxSnapshotsPerTrigger=1)
    .table("source")
    .writeStream.trigger(availableNow=True)
    .toTable("sink", checkpointLocation=f"{scratch}/checkpoint")
)
query.awaitTermination()
