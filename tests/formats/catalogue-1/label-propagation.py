"""Communities: take the label that most neighbours have."""
PARAMS = {"iterations": 10}
UNDIRECTED = True

def init(vertex):
    return vertex.id

def compute(vertex, messages):
    votes = {}
    for label in messages:
        votes[label] = votes.get(label, 0) + 1
    if votes:
        # A tie goes to the smallest label.
        vertex.value = min(votes, key=lambda x: (-votes[x], x))
    if vertex.superstep == PARAMS["iterations"]:
        vertex.vote_to_halt()
        return
    for edge in vertex.edges:
        if edge.target != vertex.id:
            vertex.send(edge.target, vertex.value)
