// The API server and the webhooks name fields only in the text of a refusal.

export interface Cause {
  /** Such as `['spec', 'files', '0', 'path']`. Empty when the text names no field. */
  path: string[];
  text: string;
}

const PATH = String.raw`\.?(?:spec|metadata|data|stringData|type)(?:\.[\w/-]+|\[[^\]\n]*\])*`;
const START = new RegExp(String.raw`(?<=^|: \[?|, |\n\s*)(${PATH})(?=: )`, 'g');

export function causesIn(message: string): Cause[] {
  const starts = [...message.matchAll(START)];
  if (starts.length === 0) return [{ path: [], text: message }];
  const isList = message[(starts[0]?.index ?? 0) - 1] === '[';
  return starts.map(({ 0: path, index }, position) => {
    const next = starts[position + 1]?.index;
    const text = message.slice(index, next).replace(next === undefined && isList ? /\]$/ : /[,:]?\s*$/, '');
    return {
      path: [...path.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([step, key]) => key ?? step),
      text: text.replace(/^\./, ''),
    };
  });
}

function stepInto(value: object, step: string): unknown {
  if (!Array.isArray(value) || /^\d+$/.test(step)) return (value as Record<string, unknown>)[step];
  // Some lists are addressed by name: `variables[region]`, `extraArgs[name="v"]`.
  const name = /^name="([^"]*)"/.exec(step)?.[1] ?? step;
  return (value as ({ name?: unknown } | null)[]).find((item) => item?.name === name);
}

/** What is at `path`, or at the first text or number on the way there. */
export function valueAt(object: unknown, path: readonly string[]): unknown {
  return path.reduce((value, step) => (typeof value === 'object' && value ? stepInto(value, step) : value), object);
}
