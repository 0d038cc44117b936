import { isBuiltin } from 'node:module';

const NAME = 'required-builtins';

/**
 * Loads Node's own modules with `require`. An `import` reads every export, the lazy ones too, so that `node:http`
 * alone would compile all of `fetch` and `WebSocket` at each start. It also fails on an export that an old Node lacks.
 * @type {import('esbuild').Plugin}
 */
export const requiredBuiltins = {
  name: NAME,
  setup(build) {
    build.onResolve({ filter: /^(node:)?[a-z\d_/]+$/ }, ({ path, kind }) =>
      kind === 'import-statement' && isBuiltin(path) ? { path, namespace: NAME } : undefined,
    );
    build.onLoad({ filter: /./, namespace: NAME }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};
