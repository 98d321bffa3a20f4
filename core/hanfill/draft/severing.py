"""Taking some strokes out of a piece of ink that holds others too, with the designer's curves kept."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from hanfill.draft.endings import ending, is_rounded
from hanfill.edge import Edge, Polyline
from hanfill.outline import EMPTY, Array, Outline

_CORNER_REACH = 0.012
_SMOOTH_SWITCH, _CORNER_SWITCH = 0.05, 0.004  # the cost of leaving the edge, as a length of wrongly kept edge


class Severing:
    """Strokes meet at inward corners. So keep the wanted runs of edge from corner to corner, and bridge the gaps."""

    def __init__(self, outline: Outline, line: Polyline, edge: Edge) -> None:
        self._outline, self._rounded = outline, is_rounded(outline)
        self._segment_starts = line.segment_starts.copy()
        self._first_segments, self._first_points = line.first_segments, line.first_points
        self._edge_ends = np.concatenate([[0], np.cumsum(edge.lengths)])
        self._edge_lengths = edge.lengths
        contour = outline.contour_of[line.first_points]
        start, perimeter = line.contour_starts[contour], np.diff(line.contour_starts)[contour]
        nodes = outline.points[line.first_points]
        before, after = (
            line.at(start + (line.segment_starts[:-1] - start + reach) % perimeter)[0] - nodes
            for reach in (-_CORNER_REACH, _CORNER_REACH)
        )
        inward_turn = np.arctan2(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0], -(before * after).sum(axis=1))
        sharpness = (inward_turn / 1.4).clip(0, 1)
        self._switch_costs = _CORNER_SWITCH + (_SMOOTH_SWITCH - _CORNER_SWITCH) * (1 - sharpness) ** 2

    def take(self, contours: Array, wanted: Array) -> tuple[Outline, Array]:
        """The ink of `contours` whose edge points are `wanted` (from 0 to 1), and the length of each bridge."""
        gain = np.concatenate([[0], np.cumsum((wanted - 0.5) * self._edge_lengths)])
        gains = np.diff(np.interp(self._segment_starts, self._edge_ends, gain)).tolist()
        whole, runs = [], []
        for contour in contours:
            first, last = self._first_segments[contour : contour + 2]
            kept = _best_labels(gains[first:last], self._switch_costs[first:last].tolist())
            if kept.all():
                whole.append(contour)
            elif kept.any():
                runs += self._runs(contour, self._first_points[first:last], kept)
        bridged, bridges = self._bridge(runs)
        return Outline.join([self._outline.select(whole), bridged]), bridges

    def _runs(self, contour: int, first_points: Array, kept: Array) -> list[Array]:
        """The point indices of each run of kept segments, both ends included."""
        start, end = self._outline.starts[contour], self._outline.ends[contour]
        previous = np.roll(kept, 1)
        begins, stops = first_points[kept & ~previous], first_points[~kept & previous]
        if stops[0] < begins[0]:
            stops = np.append(stops[1:], stops[0] + end - start)
        return [start + (np.arange(begin, stop + 1) - start) % (end - start) for begin, stop in zip(begins, stops)]

    def _bridge(self, runs: list[Array]) -> tuple[Outline, Array]:
        if not runs:
            return EMPTY, np.zeros(0)
        points = self._outline.points
        first, second, last_but_one, last = (points[[run[at] for run in runs]] for at in (0, 1, -2, -1))
        spans = first - last[:, None]  # (from, to, xy)
        gaps = np.linalg.norm(spans, axis=2)
        leaving, entering = (way / (np.hypot(*way.T)[:, None] + 1e-12) for way in (last - last_but_one, second - first))
        # Where strokes cross, capping each arm is as short as joining the arms; but an edge carries straight on.
        onward = (spans * (leaving[:, None] + entering)).sum(axis=2)
        order, successor = linear_sum_assignment(gaps - 0.38 * onward)
        contours, unused = [], set(range(len(runs)))
        while unused:
            run, chain = min(unused), []
            while run in unused:
                unused.remove(run)
                own, run = runs[run], successor[run]
                chain.append((points[own], self._outline.on_curve[own]))
                chain.append(ending(self._outline, own[-2:], runs[run][:2], self._rounded))
            contour, on_curve = map(np.concatenate, zip(*chain))
            if len(contour) > 2:
                contours.append(Outline(contour, on_curve, np.array([len(contour)])))
        return Outline.join(contours), gaps[order, successor]


def _best_labels(gains: list[float], switch_costs: list[float]) -> Array:
    """Viterbi around a closed contour: two laps, so that the first settles the state at the seam."""
    dropped = kept = 0.0
    switches = []
    for gain, cost in zip(gains * 2, switch_costs * 2):
        leaves, enters = kept - cost > dropped, dropped - cost > kept
        switches.append((leaves, enters))
        dropped, kept = kept - cost if leaves else dropped, (dropped - cost if enters else kept) + gain
    state, labels = kept > dropped, []
    for switch in reversed(switches):
        labels.append(state)
        state ^= switch[state]
    middle = len(gains) // 2
    return np.roll(np.array(labels[::-1][middle : middle + len(gains)]), middle)
