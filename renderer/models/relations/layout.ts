// Where everything goes on a model's map. Each application is left of those that it needs.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { RelationView } from '../../../shared/models/relations.ts';

export const NODE = { width: 208, height: 68 };
export const LABEL = { width: 136, height: 28 };
const MARGIN = 32;
const GAP = 40;
const LOOSE_IN_A_ROW = 3;

export type Joined = Pick<RelationView, 'id' | 'ends'>;

/** One line stands for every relation between two applications. */
export interface Link {
  relations: number[];
  /** For an SVG path. */
  path: string;
  /** The middle of its labels. */
  middle: Point;
  /** It ends at a provider. If this is set, it starts at one too. */
  isMutual: boolean;
}

export interface MapLayout {
  width: number;
  height: number;
  /** The middle of each, in reading order. */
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
    const pair = pairs.get(`${from} ${to}`) ?? pairs.get(`${to} ${from}`) ?? { from, to, relations: [], isMutual: false };
    pair.relations.push(id);
    pair.isMutual ||= pair.from !== from;
    pairs.set(`${pair.from} ${pair.to}`, pair);
  }
  return [...pairs.values()];
}

/** Level at each point, so that a line meets a box or a label square on. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      if (!before) return `M${x} ${y}`;
      const half = (before.x + x) / 2;
      return `C${half} ${before.y} ${half} ${y} ${x} ${y}`;
    })
    .join('');
}

function arrangeRelated(names: readonly string[], pairs: Pair[]): MapLayout {
  if (pairs.length === 0) return { width: 0, height: 0, nodes: [], links: [] };
  // Dagre keeps its nodes in plain objects, and "constructor" is a valid name for an application.
  const key = (name: string): string => `#${name}`;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', nodesep: GAP, edgesep: GAP / 2, ranksep: 2 * GAP });
  for (const name of names) graph.setNode(key(name), { ...NODE });
  for (const { from, to, relations } of pairs)
    graph.setEdge(key(from), key(to), { width: LABEL.width, height: LABEL.height * relations.length, labelpos: 'c' });
  layout(graph, { useDynamic: false });

  const placed = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x: x + MARGIN, y: y + MARGIN });
  const links = pairs.map(({ from, to, relations, isMutual }): Link => {
    const edge = graph.edge(key(from), key(to));
    const [start, end, middle] = [placed(graph.node(key(from))), placed(graph.node(key(to))), placed(edge)];
    const onward = Math.sign(end.x - start.x);
    const shifted = ({ x, y }: Point, by: number): Point => ({ x: x + onward * by, y });
    // A line runs level across each column that it passes, and bends only in the gaps.
    const between = (edge.points ?? []).slice(1, -1).flatMap((point, index) => {
      const half = (index % 2 === 0 ? LABEL.width : NODE.width) / 2;
      const reach = index % 2 === 0 ? half - GAP / 2 : half;
      return [shifted(placed(point), -reach), shifted(placed(point), reach)];
    });
    const path = curveThrough([shifted(start, NODE.width / 2), ...between, shifted(end, -NODE.width / 2)]);
    return { relations, path, middle, isMutual };
  });
  const nodes = names.map((name) => ({ name, ...placed(graph.node(key(name))) }));
  const bends = pairs.flatMap(({ from, to }) => graph.edge(key(from), key(to)).points ?? []);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width: width + 2 * MARGIN,
    height: Math.max(height, ...bends.map(({ y }) => y)) + 2 * MARGIN,
    nodes: nodes.toSorted((a, b) => a.x - b.x || a.y - b.y),
    links,
  };
}

/** Applications with no relation stand in rows below the rest. */
export function arrange(names: readonly string[], relations: readonly Joined[]): MapLayout {
  const pairs = pairsOf(names, relations);
  const isRelated = (name: string): boolean => pairs.some(({ from, to }) => name === from || name === to);
  const related = arrangeRelated(names.filter(isRelated), pairs);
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
