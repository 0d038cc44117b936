// The oxlint plugin that keeps folders as layers. Type imports and `await import()` count like any other import.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';

const within = (parent: string, names: string): string[] => names.split(' ').map((name) => `${parent}/${name}`);

/** Lowest first: each imports only those before it. `*` is each platform's own folder, and none of those imports another. */
const LAYERS = [
  'shared/common',
  ...within('shared/node', 'async os process storage yaml http kube juju'),
  ...within('electron/engine', 'paths settings runs components system templates addons platforms'),
  ...within('electron/engine/platforms', 'kubeadm cloud ibm supplied * index.ts'),
  ...within('electron/engine', 'answers credentials clusters added-providers user-kubeconfig models'),
  ...within('electron/engine', 'operations.ts history support'),
];

/** Each program, and what it may import besides itself. */
const PROGRAMS: Record<string, string[]> = {
  renderer: ['shared/common'],
  'electron/preload': ['shared/common'],
  agent: ['shared'],
  providers: ['shared', 'electron/engine'],
  'electron/main': ['shared', 'electron/engine'],
  'electron/cli': ['shared', 'electron/engine'],
  scripts: ['shared', 'electron/engine', 'electron/cli'],
};

/** The packages that only some folders may import. */
const PACKAGES: Record<string, string[]> = {
  electron: ['electron/main', 'electron/preload'],
  '@kubernetes/client-node': ['shared/node/kube'],
  react: ['renderer'],
  'react-dom': ['renderer'],
  zustand: ['renderer'],
};

const isIn = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

const PATTERNS = [...LAYERS, ...Object.keys(PROGRAMS)].map(
  (name) => new RegExp(`^${name.replace('*', '[^/.]+')}(?=/|$)`),
);

/** The most specific entry of LAYERS or PROGRAMS that holds the file. */
function layerOf(file: string): { name: string; rank: number } {
  const matches = PATTERNS.map((pattern, rank) => ({ name: pattern.exec(file)?.[0] ?? '', rank }));
  return matches.reduce((best, match) => (match.name.length > best.name.length ? match : best));
}

function layerProblem(file: string, imported: string): string | undefined {
  const [from, to] = [layerOf(file), layerOf(imported)];
  if (imported === 'package.json') return undefined;
  const isAllowed = PROGRAMS[from.name]?.some((folder) => isIn(imported, folder)) ?? to.rank < from.rank;
  return to.name && isAllowed ? undefined : `${from.name || file} may not import ${to.name || imported}.`;
}

function packageProblem(file: string, specifier: string): string | undefined {
  const [name, owners] = Object.entries(PACKAGES).find(([one]) => isIn(specifier, one)) ?? [];
  if (!owners || owners.some((owner) => isIn(file, owner))) return undefined;
  return `Only ${owners.join(' and ')} may import ${name}.`;
}

const RELATIVE_IMPORT = /(?:\bfrom |\bimport ?\(?\s*)'(\.[^']+\.[jt]sx?)'/g;

/** The imports that lead from `file` to `goal`. oxlint's own `no-cycle` does not follow `await import()`. */
function importChain(file: string, goal: string, seen: Set<string>): string[] | undefined {
  if (file === goal) return [file];
  if (seen.has(file) || !existsSync(file)) return undefined;
  seen.add(file);
  for (const [, specifier = ''] of readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)) {
    const chain = importChain(resolve(dirname(file), specifier), goal, seen);
    if (chain) return [file, ...chain];
  }
  return undefined;
}

interface ImportNode {
  source?: { value?: unknown } | null;
}

interface Context {
  cwd: string;
  filename: string;
  report: (problem: { node: ImportNode; message: string }) => void;
}

function create(context: Context): Record<string, (node: ImportNode) => void> {
  const shown = (path: string): string => relative(context.cwd, path).replaceAll(sep, '/');
  const file = shown(context.filename);
  const seen = new Set<string>();
  function problemOf(specifier: string): string | undefined {
    if (!specifier.startsWith('.')) return packageProblem(file, specifier);
    const imported = resolve(dirname(context.filename), specifier);
    // A cycle through two layers has an upward import, which is reported where it is.
    if (layerOf(file).name !== layerOf(shown(imported)).name) return layerProblem(file, shown(imported));
    const cycle = importChain(imported, context.filename, seen);
    return cycle && `This import closes a cycle: ${cycle.map(shown).join(' -> ')}.`;
  }
  function check(node: ImportNode): void {
    const message = typeof node.source?.value === 'string' && problemOf(node.source.value);
    if (message) context.report({ node, message: `${message} See scripts/lint/layers.ts.` });
  }
  const kinds = [
    'ImportDeclaration',
    'ImportExpression',
    'TSImportType',
    'ExportNamedDeclaration',
    'ExportAllDeclaration',
  ];
  return Object.fromEntries(kinds.map((kind) => [kind, check]));
}

export default { meta: { name: 'slipway' }, rules: { layers: { create } } };
