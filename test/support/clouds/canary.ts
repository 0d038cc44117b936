// Looks for a password wherever it must never be. It shares no code with the redaction that it checks.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { commandLineOf, descendantsOf } from '../processes.ts';

const SAMPLE_MS = 250;
/** With `--secrets file`, secrets are meant to be there. */
const ALLOWED = /(^|\/)secrets\.json$/;

/** What any base64 text holds that has `text` in it, for each of the three places where it may start. */
function base64Forms(text: string) {
  return [0, 1, 2].flatMap((shift) => {
    const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(text)]);
    const [start, end] = [Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString('base64').slice(start, end), bytes.toString('base64url').slice(start, end)];
  });
}

/** A long run of letters and digits survives every kind of quoting and escaping. */
export function formsOf(secret: string) {
  const plain = [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    ...(secret.match(/[a-z\d]{12,}/gi) ?? []),
  ];
  const once = plain.flatMap(base64Forms);
  return [...new Set([...plain, ...once, ...once.flatMap(base64Forms)])];
}

/** From now on it samples the arguments of this process's descendants. */
export function watchForCanary(...secrets: string[]) {
  const forms = secrets.flatMap(formsOf);
  const holds = (content: string | Buffer) => forms.some((form) => content.includes(form));
  const commandLines = new Set<string>();
  const found = new Set<string>();
  const searched: string[] = [];
  const sample = () => descendantsOf(process.pid).forEach((pid) => commandLines.add(commandLineOf(pid)));
  const timer = setInterval(sample, SAMPLE_MS).unref();

  /** Every file of a home: logs, run records, answers and etcd's data. Call it before a delete takes them away. */
  function search(home: string | { path: string }) {
    const folder = typeof home === 'string' ? home : home.path;
    for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
      const path = relative(folder, join(entry.parentPath, entry.name));
      if (!entry.isFile() || ALLOWED.test(path)) continue;
      try {
        if (holds(readFileSync(join(folder, path)))) found.add(path);
        searched.push(path);
      } catch (error: any) {
        if (error.code !== 'ENOENT') throw error;
      }
    }
  }

  return {
    search,
    /** Where it was seen. `texts` are more to search, such as previews and output. Throws if there was nothing to search. */
    async findings({ home, texts = [] }: { home?: string | { path: string }; texts?: string[] } = {}) {
      if (home) search(home);
      for (const kind of ['/logs/', '/runs/', '/etcd/member/snap/db', '/etcd/member/wal/'])
        if (!searched.some((path) => path.includes(kind)))
          throw new Error(`No ${kind} was searched: call search(home) before the delete.`);
      if (![...commandLines].some((line) => line.includes('--webhook-port')))
        throw new Error('No controller’s arguments were seen.');
      return [
        ...found,
        ...[...commandLines].filter(holds).map((line) => `argv: ${line}`),
        ...texts.flatMap((text, index) => (holds(text) ? [`texts[${index}]`] : [])),
      ];
    },
    [Symbol.dispose]: () => clearInterval(timer),
  };
}
