"""Plays a scene through `onigokko sim --stdio`: walks into each coin, on three seeds.

Usage: python3 agent.py [PATH OF ONIGOKKO]
"""

import json
import math
import subprocess
import sys
from typing import Any

SCENE = """
entity = [
    { kind = "block", pos = [0, -1, 0], size = [40, 1, 40], surface = "grass" },
    { kind = "zone", name = "coin", size = [0.4, 0.4, 0.4], count = 5, spread = [16, 16], visible = true },
]
rule = [
    { when = { event = "entered", entity = "coin" }, repeat = true, then = { remove = "coin", score = 1 } },
    { when = { entity = "coin", count = 0 }, then = { end = "won" } },
    { when = { after = 60 }, then = { end = "lost" } },
]
"""
command = [sys.argv[1] if len(sys.argv) > 1 else "onigokko", "sim", "oni", "--stdio"]

with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as game:

    def step(**inputs: Any) -> dict[str, Any]:
        print(json.dumps(inputs), file=game.stdin, flush=True)
        state = json.loads(game.stdout.readline())
        if "error" in state:
            raise ValueError(state["error"])
        return state

    step(scene_text=SCENE)
    for seed in (1, 2, 3):
        state = start = step(reset={"seed": seed})
        while state["game"]["phase"] == "playing":
            x, _, z = head = state["head"]["pos"]
            coins = [it["pos"] for it in state["entities"] if it["name"] == "coin"]
            goal = min(coins, key=lambda pos: math.dist(pos, head))
            yaw = math.degrees(math.atan2(x - goal[0], z - goal[2]))
            state = step(head={"yaw": yaw}, walk=[0, 1], ticks=9)
        print(f"seed {seed}: {state['game']['phase']} in {state['t'] - start['t']:.1f} s")
