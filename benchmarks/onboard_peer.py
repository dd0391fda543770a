"""Time Onboard's predictor. keystrokes.py runs this with the system's Python, which has Onboard.

onboard_peer.py MODEL TRAINING_FILE... < texts.json > microseconds.json
"""

import json
import sys
import time
from pathlib import Path

sys.path.append("/usr/lib/python3/dist-packages/Onboard")
import pypredict

model = pypredict.DynamicModel(3)
if Path(sys.argv[1]).exists():
    model.load(sys.argv[1])
else:
    for name in sys.argv[2:]:
        with Path(name).open(encoding="utf-8") as file:
            for line in file:
                model.learn_tokens(["<s>", *pypredict.tokenize_text(line)[0]])
    model.save(sys.argv[1])

microseconds = []
for text in json.load(sys.stdin):
    began = time.perf_counter()
    model.predict(pypredict.tokenize_context(text)[0], 3)
    microseconds.append(1e6 * (time.perf_counter() - began))
json.dump(microseconds, sys.stdout)
