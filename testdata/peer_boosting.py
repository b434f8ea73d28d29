"""The peer in the benchmark of learning a table: one fit of CatBoost with its defaults.

    peer_boosting.py FILE RESPONSE

It prints the time taken in seconds, start-up and imports not counted.
"""

import sys
import time

import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor

start = time.perf_counter()
table = pd.read_csv(sys.argv[1])
y = table.pop(sys.argv[2])
text = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
table[text] = table[text].fillna("").astype(str)
model = CatBoostRegressor if pd.api.types.is_numeric_dtype(y) else CatBoostClassifier
model(verbose=0, allow_writing_files=False).fit(table, y, cat_features=text)
print(time.perf_counter() - start)
