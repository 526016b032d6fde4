"""Ordinary Python, for timing beside CPython. Each function in WORK takes it about a tenth of a second."""

import heapq
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass

WORK = "loops floats calls dicts tuples lists objects generators text sorting search tallies records"


def loops():
    total = 0
    for n in range(1, 12000):
        while n != 1:
            n = n // 2 if n % 2 == 0 else 3 * n + 1
            total += 1
    return total


def floats():
    inside = 0
    for row in range(150):
        for column in range(150):
            cx, cy, x, y = column / 50 - 2, row / 75 - 1, 0.0, 0.0
            for _ in range(100):
                x, y = x * x - y * y + cx, 2 * x * y + cy
                if x * x + y * y > 4:
                    break
            else:
                inside += 1
    return inside


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def calls():
    return fibonacci(29)


def dicts():
    counts, names = {}, [f"v{i}" for i in range(500)]
    for i in range(250000):
        key = i * 7919 % 5003
        counts[key] = counts.get(key, 0) + 1
        name = names[i % 500]
        if name in counts:
            counts[name] += i
        else:
            counts[name] = 0
    total = 0
    for _ in range(30):
        for _key, count in counts.items():
            total += count
    return total


def tuples():
    best, seen = (inf, 0), set()
    for i in range(300000):
        pair = (i * 31 % 101, i % 97)
        a, b = pair
        seen.add((b, a))
        if pair < best:
            best = pair
    return best, len(seen)


def lists():
    total = 0
    for size in range(1000):
        row = []
        for i in range(size):
            row.append(i % 7)
        squares = [x * x for x in row if x > 2]
        total += len(squares) + sum(row[::2]) + max(row, default=0)
        for i, x in enumerate(squares):
            total += min(x, row[i])
    return total


class Vector:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def plus(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def length(self):
        return abs(self.x) + abs(self.y)


def objects():
    position, step, total = Vector(0, 0), Vector(1, -2), 0
    for _ in range(300000):
        position = position.plus(step)
        total += position.length()
    return total


def multiples(limit, step):
    number = 0
    while number < limit:
        yield number
        number += step


def generators():
    total = 0
    for step in range(1, 300):
        for number in multiples(60000, step):
            total += number
        total += sum(x * y for x, y in zip(range(2000), range(step, 9999)))
    return total


def text():
    total = 0
    for i in range(40000):
        line = f"{i} {i * 0.5:.2f} vertex-{i % 13}"
        words = line.split()
        total += len("/".join(words).upper()) + int(words[0])
        for char in words[2]:
            total += char == "e"
    return total


def sorting():
    total = 0
    for seed in range(60):
        pairs = [((i * 7919 + seed) % 211, i) for i in range(2000)]
        total += sorted(pairs)[7][1] + sorted(pairs, key=lambda pair: -pair[0])[7][1]
    return total


def search():
    size = 20000
    edges = [[((v * k + k) % size, 1.0 + k % 3) for k in (2, 3, 5, 7)] for v in range(size)]
    distances, heap = {}, [(0.0, 0)]
    while heap:
        distance, vertex = heapq.heappop(heap)
        if vertex not in distances:
            distances[vertex] = distance
            for target, weight in edges[vertex]:
                heapq.heappush(heap, (distance + weight, target))
    seen, queue = {0}, deque([0])
    while queue:
        for target, _ in edges[queue.popleft()]:
            if target not in seen:
                seen.add(target)
                queue.append(target)
    return sum(distances.values()), len(seen)


def tallies():
    total = 0
    for start in range(9000):
        labels, groups = [(start + i * i) % 5 for i in range(20)], defaultdict(list)
        for label in labels:
            groups[label].append(start)
        total += Counter(labels).most_common(1)[0][1] + len(groups)
    return total


Offer = namedtuple("Offer", "distance sender")


@dataclass
class State:
    distance: float
    parent: int = -1


def records():
    total = 0
    for i in range(100000):
        offer, state = Offer(i % 9, i), State(4)
        if offer.distance < state.distance:
            state.parent = offer.sender
        total += state.parent
    return total
