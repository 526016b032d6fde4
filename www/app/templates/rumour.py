"""Spreads a rumour until enough have heard it."""
from dataclasses import dataclass

PARAMS = {"source": None, "enough": 0.8}
AGGREGATORS = {"heard": "persistent sum"}

@dataclass
class Person:
    heard: bool
    told: int = 0

def init(vertex):
    return Person(heard=vertex.id == PARAMS["source"])

def compute(vertex, messages):
    me = vertex.value
    if messages or me.heard:
        if me.told == 0:
            vertex.aggregate("heard", 1)
        me.heard = True
        me.told += 1
        for edge in vertex.edges:
            if vertex.random() < 0.5:
                vertex.send(edge.target, "psst")
    if not me.heard or me.told > 9:
        vertex.vote_to_halt()

def master(master):
    share = master.aggregated("heard") / master.num_vertices
    if share >= PARAMS["enough"]:
        print(f"heard by {100 * share:.0f} percent")
        master.halt()
