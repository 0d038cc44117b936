import type { BuildOptions } from 'esbuild';
import { requiredBuiltins } from '../bootstrap/required-builtins.js';

export const TARGET_NAMES = ['cli', 'local', 'ssh', 'agent', 'window'] as const;
export type TargetName = (typeof TARGET_NAMES)[number];

export type Bundle = Omit<BuildOptions, 'entryPoints'> & { entryPoints: Record<string, string> };

const FOR_NODE: BuildOptions = {
  platform: 'node',
  target: 'node24',
  format: 'esm',
  // CommonJS dependencies call require() for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url), __filename = import.meta.filename;",
  },
  // Less to parse at every start, while stack traces keep their names.
  minifySyntax: true,
  plugins: [requiredBuiltins],
};

/** Chunks sit beside their entry point, so that import.meta.dirname is dist/ in all of them. */
function lazy(name: string, source: string): Bundle {
  return { ...FOR_NODE, entryPoints: { [name]: source }, splitting: true, chunkNames: `${name}-chunk-[hash]` };
}

function singleFile(name: string, source: string): Bundle {
  return { ...FOR_NODE, entryPoints: { [name]: source }, outExtension: { '.js': '.mjs' } };
}

export const TARGETS: Record<TargetName, Bundle[]> = {
  cli: [lazy('cli', 'electron/cli/main.ts')],
  local: [
    singleFile('local-provider', 'providers/local/controller/main.ts'),
    singleFile('local-supervisor', 'providers/local/supervisor/main.ts'),
  ],
  ssh: [singleFile('ssh-provider', 'providers/ssh/main.ts')],
  // Whitespace is source text too, which V8 keeps in memory for as long as an operator runs.
  agent: [{ ...singleFile('agent', 'agent/main.ts'), minifyWhitespace: true, lineLimit: 200 }],
  window: [
    { ...lazy('main', 'electron/main/main.ts'), external: ['electron'], minifyWhitespace: true, lineLimit: 200 },
    {
      // A sandboxed preload script cannot be an ES module.
      entryPoints: { preload: 'electron/preload/index.ts' },
      format: 'cjs',
      outExtension: { '.js': '.cjs' },
      external: ['electron'],
    },
    {
      entryPoints: { 'renderer/main': 'renderer/main.tsx', 'renderer/index': 'renderer/index.html' },
      format: 'esm',
      splitting: true,
      chunkNames: 'renderer/page-chunk-[hash]',
      jsx: 'automatic',
      minify: true,
      define: { 'process.env.NODE_ENV': '"production"' },
      // Files, because the content security policy allows no data: URLs.
      loader: { '.html': 'copy', '.woff2': 'file', '.svg': 'file', '.png': 'file' },
      assetNames: 'renderer/[name]-[hash]',
    },
  ],
};
