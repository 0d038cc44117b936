// Edits a kubeconfig as text. Writing a parsed one out again would respell numbers, quotes and indents all over it.
import { isMap, isNode, isScalar, isSeq, type Node, type Pair, type YAMLMap } from 'yaml';
import { kubeconfigYaml } from '../../../shared/node/kube/access/read.ts';
import { toKubeYaml } from '../../../shared/node/yaml/write.ts';

export type Section = 'clusters' | 'users' | 'contexts';
export type NamedEntry = { name: string } & Record<string, unknown>;

function rootOf(text: string): YAMLMap | undefined {
  const { contents } = kubeconfigYaml(text);
  return isMap(contents) ? contents : undefined;
}

export function contentOf(text: string): Record<string, unknown> {
  return (kubeconfigYaml(text).data() ?? {}) as Record<string, unknown>;
}

const startOf = (node: Node): number => node.range?.[0] ?? 0;
const columnOf = (text: string, at: number): number => at - (text.slice(0, at).lastIndexOf('\n') + 1);
const lineBreakOf = (text: string): string => (/^[^\n]*\r\n/.test(text) ? '\r\n' : '\n');

/** Just after its last character, which leaves out the comments and blank lines that follow it. */
function endOf(text: string, node: unknown): number {
  const last: unknown = (isMap(node) || isSeq(node)) && !node.flow ? node.items.at(-1) : undefined;
  if (last) return endOf(text, isMap(node) ? ((last as Pair).value ?? (last as Pair).key) : last);
  return text.slice(0, isNode(node) ? node.range?.[1] : 0).trimEnd().length;
}

function replaced(text: string, start: number, end: number, by: string): string {
  return text.slice(0, start) + by + text.slice(end);
}

/** For a place that is already at `column`. */
function block(text: string, value: unknown, column: number): string {
  return toKubeYaml(value)
    .trimEnd()
    .replaceAll('\n', lineBreakOf(text) + ' '.repeat(column));
}

/** Starts a new line after the one that `at` is in. */
function withBlockAfter(text: string, at: number, value: unknown, column: number): string {
  const lineEnd = at + text.slice(at).search(/\r?\n|$/);
  return replaced(text, lineEnd, lineEnd, lineBreakOf(text) + ' '.repeat(column) + block(text, value, column));
}

function pairOf(root: YAMLMap | undefined, key: string): Pair | undefined {
  return root?.items.findLast((pair) => isScalar(pair.key) && pair.key.value === key);
}

/** Sets a key at the top level. */
export function withField(text: string, key: string, value: unknown): string {
  const root = rootOf(text);
  if (!root) {
    const lineBreak = lineBreakOf(text);
    return `${text}${/(^|\n)$/.test(text) ? '' : lineBreak}${block(text, { [key]: value }, 0)}${lineBreak}`;
  }
  const pair = pairOf(root, key);
  if (root.flow) {
    const json = `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
    if (pair) return replaced(text, startOf(pair.key as Node), endOf(text, pair.value ?? pair.key), json);
    return replaced(text, startOf(root) + 1, startOf(root) + 1, root.items.length > 0 ? `${json}, ` : json);
  }
  const column = columnOf(text, startOf(root));
  if (!pair) return withBlockAfter(text, endOf(text, root), { [key]: value }, column);
  const start = startOf(pair.key as Node);
  const end = endOf(text, pair.value ?? pair.key);
  if (!Array.isArray(value)) return replaced(text, start, end, block(text, { [key]: value }, column));
  return withBlockAfter(replaced(text, start, end, `${key}:`), start, value, column);
}

/** Replaces the first entry that has this one's name, or adds it at the end. */
export function withEntry(text: string, section: Section, entry: NamedEntry): string {
  const list = pairOf(rootOf(text), section)?.value;
  if (!isSeq(list) || list.items.length === 0) return withField(text, section, [entry]);
  const same = list.items.find((item) => isMap(item) && item.get('name') === entry.name);
  if (isMap(same)) {
    const by = same.flow || list.flow ? JSON.stringify(entry) : block(text, entry, columnOf(text, startOf(same)));
    return replaced(text, startOf(same), endOf(text, same), by);
  }
  const end = endOf(text, list.items.at(-1));
  if (list.flow) return replaced(text, end, end, `, ${JSON.stringify(entry)}`);
  return withBlockAfter(text, end, [entry], columnOf(text, startOf(list)));
}
