import { globSync } from 'node:fs';
import type { Plugin } from 'esbuild';

/** Puts the versions that assets/components pins into the bundle, which then runs from anywhere and reads no go.mod. */
export const inlineGoModules: Plugin = {
  name: 'inline-go-modules',
  setup(build) {
    build.onLoad({ filter: /engine[\\/]components[\\/]go-modules\.ts$/ }, async () => {
      const { GO_MODULES } = await import('../../electron/engine/components/go-modules.ts');
      return { contents: `export const GO_MODULES = ${JSON.stringify(GO_MODULES)};` };
    });
  },
};

export function goModuleFiles(root: string): string[] {
  return globSync(['assets/components/*/*', 'agent/jujud/*'], { cwd: root });
}
