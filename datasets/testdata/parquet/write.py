"""Writes the Parquet files in this folder. The tests need only the files."""

from datetime import timedelta

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

duckdb.sql("""
    copy (
        select wide::int wide, u::uinteger "unsigned", huge::ubigint huge, span::interval span, 'ab'::blob raw
        from (values
            (1, 4294967295, 18000000000000000000, '1 day 01:00:00.5'),
            (-2147483000, 0, 0, '0 days'),
            (2147483000, 4000000000, 10000000000000000000, null),
            (4, 7, 7, '1 year 2 months')) t(wide, u, huge, span)
    ) to 'duckdb.parquet' (parquet_version v2, dictionary_size_limit 1)""")

spans = [timedelta(seconds=1.5), timedelta(minutes=-1)]

frame = pl.DataFrame({"n": [1, 2], "ms": pl.Series(spans, dtype=pl.Duration("ms")), "ns": pl.Series(spans, dtype=pl.Duration("ns"))})
frame.select(pl.concat_list("ms").alias("list"), "ms", inner=pl.struct("n", "ns")).write_parquet("polars.parquet")

quarters = pd.Series(pd.period_range("2024Q1", periods=2, freq="Q-MAR"))
table = pa.table({"s": pa.array([90, None], pa.duration("s")), "us": pa.array(spans), "quarter": pa.array(quarters)})
pq.write_table(table, "pyarrow.parquet")

zones = {name: pa.array([0], pa.timestamp("ms", zone)) for name, zone in [("named", "Asia/Tokyo"), ("offset", "-03:00"), ("none", None)]}
pq.write_table(pa.table(zones), "zones.parquet")
