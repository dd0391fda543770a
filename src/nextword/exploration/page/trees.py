"""Where the words of a branching graph go."""

from dataclasses import dataclass, field

from nextword.exploration.frequencies import Figures
from nextword.exploration.wording import compact

_COLUMNS = (4, 128, 296)
_ROW_HEIGHT = 19
_THICKEST = 11
_LONGEST_LABEL = (8, 11, 12)
# Generous, since the reader's font is not known.
_LETTER_WIDTH = 7.6


@dataclass
class Node:
    label: str
    count: int
    x: float
    y: float


@dataclass
class Edge:
    points: list[tuple[float, float]]
    """Those of a cubic Bézier curve."""
    thickness: float

    @property
    def svg_path(self) -> str:
        return "M{}C{} {} {}".format(*(f"{x:.0f} {y:.0f}" for x, y in self.points))


@dataclass
class Drawing:
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    height: float = 4


def lay_out_tree(root: Figures) -> Drawing:
    drawing = Drawing()
    heaviest = max((child["count"] for child in root["next"]), default=1)

    def place(tree: Figures, depth: int) -> Node:
        children = [place(child, depth + 1) for child in tree["next"]]
        y = (children[0].y + children[-1].y) / 2 if children else drawing.height + _ROW_HEIGHT / 2
        drawing.height += _ROW_HEIGHT / 3 * (depth == 1) + (0 if children else _ROW_HEIGHT)
        text, longest = tree["text"], _LONGEST_LABEL[depth]
        label = text if len(text) <= longest else f"{text[: longest - 1]}…"
        node = Node(label, tree["count"], _COLUMNS[depth], y)
        for child in children:
            stop = child.x - 5
            start = min(node.x + _LETTER_WIDTH * len(f"{label} {compact(node.count)}"), stop - 24)
            bend = (start + stop) / 2
            points = [(start, y), (bend, y), (bend, child.y), (stop, child.y)]
            drawing.edges.append(Edge(points, round(0.8 + _THICKEST * child.count / heaviest, 1)))
        drawing.nodes.append(node)
        return node

    place(root, 0)
    return drawing
