// Where everything goes on a model's map. Each application comes before those that it needs.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { RelationView } from '../../../shared/common/models/relations.ts';

export const NODE = { width: 192, height: 60 };
export const LABEL = { width: 136, height: 28 };
const MARGIN = 24;
const GAP = 36;
const ARROW = 10;
const LOOSE_IN_A_ROW = 3;
/** A map that would be wider than this from left to right runs from top to bottom. */
const WIDEST_ACROSS = 900;

/** The direction in which the lines run. */
type Axis = keyof Point;

export type Joined = Pick<RelationView, 'id' | 'ends'>;

/** One line stands for every relation between two applications. */
export interface Link {
  relations: number[];
  /** For an SVG path. */
  path: string;
  /** The middle of its labels. */
  middle: Point;
  /** A line ends at the providing application. A mutual line has a provider at both ends. */
  isMutual: boolean;
}

export interface MapLayout {
  width: number;
  height: number;
  /** The middle of each application's box, in reading order. */
  nodes: (Point & { name: string })[];
  links: Link[];
}

interface Pair {
  from: string;
  to: string;
  relations: number[];
  isMutual: boolean;
}

function pairsOf(names: readonly string[], relations: readonly Joined[]): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const { id, ends } of relations) {
    const [to, from] = ends.map(({ application }) => application);
    if (!from || !to || !names.includes(from) || !names.includes(to)) continue;
    const pair = pairs.get(`${from} ${to}`) ??
      pairs.get(`${to} ${from}`) ?? { from, to, relations: [], isMutual: false };
    pair.relations.push(id);
    pair.isMutual ||= pair.from !== from;
    pairs.set(`${pair.from} ${pair.to}`, pair);
  }
  return [...pairs.values()];
}

/** Straight along the flow at each point, so that a line meets a box or a label square on. */
function curveThrough(points: Point[], axis: Axis): string {
  const text = ({ x, y }: Point): string => `${x} ${y}`;
  return points
    .map((point, index) => {
      const before = points[index - 1];
      if (!before) return `M${text(point)}`;
      const halfway = { [axis]: (before[axis] + point[axis]) / 2 };
      return `C${text({ ...before, ...halfway })} ${text({ ...point, ...halfway })} ${text(point)}`;
    })
    .join('');
}

/** Dagre gives a point in each rank that the line crosses. Every second rank has boxes, and the line bends around those. */
function pathBetween(start: Point, crossings: Point[], end: Point, axis: Axis): string {
  const reach = (axis === 'x' ? NODE.width : NODE.height) / 2;
  const onward = Math.sign(end[axis] - start[axis]);
  const shifted = (point: Point, by: number): Point => ({ ...point, [axis]: point[axis] + onward * by });
  const between = crossings.flatMap((point, index) => {
    const straight = index % 2 === 1 ? reach : axis === 'x' ? LABEL.width / 2 : LABEL.height / 4;
    return [shifted(point, -straight), shifted(point, straight)];
  });
  const [first, last] = [shifted(start, reach + ARROW), shifted(end, -reach - ARROW)];
  return curveThrough([shifted(start, reach), first, ...between, last, shifted(end, -reach)], axis);
}

function arrangeRelated(names: readonly string[], pairs: Pair[], axis: Axis): MapLayout {
  if (pairs.length === 0) return { width: 0, height: 0, nodes: [], links: [] };
  // Dagre keeps its nodes in plain objects, and "constructor" is a valid name for an application.
  const key = (name: string): string => `#${name}`;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: axis === 'x' ? 'LR' : 'TB', nodesep: GAP, edgesep: GAP / 2, ranksep: 2 * GAP });
  for (const name of names) graph.setNode(key(name), { ...NODE });
  for (const { from, to, relations } of pairs)
    graph.setEdge(key(from), key(to), { width: LABEL.width, height: LABEL.height * relations.length, labelpos: 'c' });
  layout(graph, { useDynamic: false });

  const bends = pairs.flatMap(({ from, to }) => graph.edge(key(from), key(to)).points ?? []);
  // Dagre's own size leaves out the lines, which can pass outside every box.
  const extent = (along: Axis, size = 0): [number, number] => [
    Math.min(0, ...bends.map((point) => point[along])),
    Math.max(size, ...bends.map((point) => point[along])),
  ];
  const [left, right] = extent('x', graph.graph().width);
  const [top, bottom] = extent('y', graph.graph().height);
  const placed = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x: x - left + MARGIN, y: y - top + MARGIN });
  const middleOf = (name: string): Point => placed(graph.node(key(name)));

  const links = pairs.map(({ from, to, relations, isMutual }): Link => {
    const edge = graph.edge(key(from), key(to));
    const crossings = (edge.points ?? []).slice(1, -1).map(placed);
    return {
      relations,
      isMutual,
      middle: placed(edge),
      path: pathBetween(middleOf(from), crossings, middleOf(to), axis),
    };
  });
  const nodes = names.map((name) => ({ name, ...middleOf(name) }));
  return {
    width: right - left + 2 * MARGIN,
    height: bottom - top + 2 * MARGIN,
    nodes: nodes.toSorted((a, b) => a[axis] - b[axis] || a.x - b.x || a.y - b.y),
    links,
  };
}

/** Applications with no relation stand in rows below the rest. */
export function arrange(names: readonly string[], relations: readonly Joined[]): MapLayout {
  const pairs = pairsOf(names, relations);
  const isRelated = (name: string): boolean => pairs.some(({ from, to }) => name === from || name === to);
  const across = arrangeRelated(names.filter(isRelated), pairs, 'x');
  const related = across.width > WIDEST_ACROSS ? arrangeRelated(names.filter(isRelated), pairs, 'y') : across;
  const top = related.height === 0 ? MARGIN : related.height - MARGIN + GAP;
  const loose = names
    .filter((name) => !isRelated(name))
    .map((name, index) => ({
      name,
      x: MARGIN + NODE.width / 2 + (index % LOOSE_IN_A_ROW) * (NODE.width + GAP),
      y: top + NODE.height / 2 + Math.floor(index / LOOSE_IN_A_ROW) * (NODE.height + GAP),
    }));
  return {
    width: Math.max(related.width, ...loose.map(({ x }) => x + NODE.width / 2 + MARGIN)),
    height: Math.max(related.height, ...loose.map(({ y }) => y + NODE.height / 2 + MARGIN)),
    nodes: [...related.nodes, ...loose],
    links: related.links,
  };
}
