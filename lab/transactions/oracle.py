"""Trains XGBoost on the table that standard input holds, and prints its predictions and its time for one row."""

import json
import sys
import time
from typing import Any

import numpy
import xgboost


def main() -> None:
    job: dict[str, Any] = json.load(sys.stdin)
    settings: dict[str, float] = job["Settings"]
    training = numpy.array(job["Training"], dtype=numpy.float32)
    test = numpy.array(job["Test"], dtype=numpy.float32)
    booster = xgboost.train(
        {
            "objective": "binary:logistic",
            "tree_method": "hist",
            "nthread": 1,
            "max_depth": settings["Depth"],
            "max_bin": settings["Bins"],
            "eta": settings["LearningRate"],
            "lambda": settings["L2"],
            "min_child_weight": settings["MinChildWeight"],
            "subsample": settings["RowShare"],
            "colsample_bytree": settings["FeatureShare"],
        },
        xgboost.DMatrix(training, label=job["Labels"], weight=job["Weights"]),
        int(settings["Rounds"]),
    )
    rows = [row.reshape(1, -1) for row in test[:500]]
    start = time.process_time()
    for row in rows:
        booster.inplace_predict(row)
    single = (time.process_time() - start) / len(rows)
    start = time.process_time()
    scores = booster.inplace_predict(test)
    batched = (time.process_time() - start) / len(test)
    json.dump({"Scores": scores.tolist(), "Single": single, "Batched": batched, "Version": xgboost.__version__}, sys.stdout)


main()
