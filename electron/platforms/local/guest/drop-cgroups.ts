// Run before each `runc create`: takes the cgroup out of a container's bundle, since the node may not make one.
import { readFileSync, writeFileSync } from 'node:fs';

const [path = ''] = process.argv.slice(2);
// Limits such as RLIM_INFINITY do not fit a JavaScript number, so numbers keep their source text.
const rawJson = JSON as unknown as { rawJSON: (text: string) => unknown };
const keepNumbers = (_key: string, value: unknown, context?: { source?: string }): unknown =>
  typeof value === 'number' && context?.source ? rawJson.rawJSON(context.source) : value;

const bundle = JSON.parse(readFileSync(path, 'utf8'), keepNumbers) as { linux?: Record<string, unknown> };
delete bundle.linux?.cgroupsPath;
delete bundle.linux?.resources;
writeFileSync(path, JSON.stringify(bundle));
