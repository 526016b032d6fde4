"""Processors, with no graph: each passes its number round a ring."""

def main(bsp):
    left = bsp.register("left", [None])
    bsp.put((bsp.pid + 1) % bsp.nprocs, "left", bsp.pid)
    bsp.sync()
    print("my left neighbour is", left[0])
    return left[0]
