import { extname, join } from 'node:path';

export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.map', 'application/json'],
  ['.woff2', 'font/woff2'],
]);

// The bundler's names need no escapes and never start with a dot, so anything else is refused and not decoded.
const PLAIN_PATH = /^(\/\w[\w.-]*)+$/;

/** The file under `folder` that a URL names, if it is one that the page may have. */
export function findPageFile(folder: string, url: string): { path: string; type: string } | undefined {
  const { pathname } = new URL(url);
  const type = TYPES.get(extname(pathname));
  return type && PLAIN_PATH.test(pathname) ? { path: join(folder, pathname), type } : undefined;
}
