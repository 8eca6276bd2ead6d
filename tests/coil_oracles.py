"""Slow, plain statements of what the native search must do."""

STEPS = {"U": (0, -1), "R": (1, 0), "D": (0, 1), "L": (-1, 0)}
COUNTERS = ("nodes", "branchNodes", "forcedMoves", "startsTried", "candidateStarts", "bestVisited")


def open_cells(board):
    return [(x, y) for y, row in enumerate(board.rows) for x, it in enumerate(row) if it == "."]


def slide(at, letter, free):
    dx, dy = STEPS[letter]
    while (at[0] + dx, at[1] + dy) in free:
        at = (at[0] + dx, at[1] + dy)
        free = free - {at}
    return at, free


def is_solvable(board):
    def finishes(at, free):
        after = (slide(at, letter, free) for letter in STEPS)
        return not free or any(to != at and finishes(to, left) for to, left in after)

    cells = set(open_cells(board))
    return any(finishes(start, cells - {start}) for start in cells)


def beside(at, free):
    return {(at[0] + dx, at[1] + dy) for dx, dy in STEPS.values()} & free


def is_feasible(at, free):
    reached, front = set(), beside(at, free)
    while front:
        reached |= front
        front = {near for cell in front for near in beside(cell, free)} - reached
    far = free - beside(at, free)
    return reached == free and sum(len(beside(cell, free)) <= 1 for cell in far) < 2


class Reference:
    """The reference's recursive search, with its flood fill. `result` has what it reports."""

    def __init__(self, board, config, limits):
        self.config, self.limits, self.cells = config, limits, open_cells(board)
        self.result = dict.fromkeys(COUNTERS, 0) | {"solution": None}
        self.result["status"] = self.run() or "unsolvable"

    def run(self):
        free = set(self.cells)
        degree = {cell: len(beside(cell, free)) for cell in self.cells}
        ends = [cell for cell in self.cells if degree[cell] == 1]
        if len(ends) > 2 or not free:
            return None
        starts = ends if len(ends) == 2 else ends + [it for it in self.cells if it not in ends]
        if self.config.starts == "reverse":
            starts.reverse()
        elif sign := {"low-degree": 1, "high-degree": -1}.get(self.config.starts):
            starts.sort(key=lambda cell: (sign * degree[cell], cell[::-1]))
        self.result |= {"candidateStarts": len(starts), "bestVisited": 1}
        for x, y in starts:
            self.result["startsTried"] += len(free) > 1
            if status := self.expand((x, y), free - {(x, y)}, f"x={x}&y={y}&path=", 0):
                return status
        return None

    def expand(self, at, free, text, depth):
        result = self.result
        if not free:
            result["solution"] = text
            return "solved"
        if depth >= self.limits.depth_limit:
            return "depth_limit"
        if result["nodes"] >= self.limits.budget:
            return "node_budget"
        ways = [letter for letter in STEPS if slide(at, letter, free)[0] != at]
        result["forcedMoves"] += len(ways) == 1
        result["branchNodes"] += len(ways) > 1
        for letter in self.config.directions if len(ways) > 1 else ways:
            if result["nodes"] >= self.limits.budget:
                return "node_budget"
            if letter in ways:
                to, left = slide(at, letter, free)
                result["nodes"] += 1
                result["bestVisited"] = max(result["bestVisited"], len(self.cells) - len(left))
                passes = not self.config.pruning or is_feasible(to, left)
                if passes and (status := self.expand(to, left, text + letter, depth + 1)):
                    return status
        return None
