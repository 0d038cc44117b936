// Run as a program under a memory cap: gives readers YAML that is small to store and costly to read, and prints what each said.
import { parseStringMap } from '../../agent/hook-commands/string-map.ts';
import { readFields } from '../../agent/podspec/read-yaml.ts';
import { parseDraft } from '../../electron/engine/answers/answers-file.ts';
import { parseKubeconfig } from '../../shared/node/kube/access/read.ts';
import { parseBundle } from '../../electron/engine/models/bundles/read-bundle.ts';
import { parseObjects } from '../../electron/engine/templates/objects.ts';
import { parsePythonYaml } from '../../electron/engine/platforms/openstack/python-yaml.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { manifestsIn } from '../../shared/node/yaml/read.ts';

const KIB = 1024;
const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join('\n');
const filling = (bytes: number, piece: string) => piece.repeat((bytes - 100) / piece.length);

const SHAPES: Record<string, (bytes: number) => string> = {
  brackets: (bytes) => `x: ${filling(bytes / 2, '[')}${filling(bytes / 2, ']')}`,
  dashes: (bytes) => filling(bytes, '- '),
  'alias chain': () => `a0: &a0 []\n${lines(120, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`,
  'alias bomb': () => `a0: &a0 []\n${lines(20, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`)}`,
  'merge bomb': () => `a0: &a0 {}\n${lines(20, (n) => `a${n + 1}: &a${n + 1} {<<: [${`*a${n},`.repeat(9)}]}`)}`,
  'repeated text': () => `a: &a ${'x'.repeat(100 * KIB)}\nb: [${'*a,'.repeat(5000)}]`,
  list: (bytes) => `x: [${filling(bytes, 'a,')}]`,
  'block of lines': (bytes) => `x: |\n a${filling(bytes, '\n')} b`,
  documents: (bytes) => filling(bytes, '---\n'),
  'stray brackets': (bytes) => filling(bytes, ']'),
  mistakes: () => `x: [${','.repeat(490_000)}]`,
};

/** Each with the most that its file may hold. */
const READERS: Record<string, [bytes: number, read: (text: string) => unknown]> = {
  kubeconfig: [8192 * KIB, (text) => parseKubeconfig(text, 'config')],
  answers: [256 * KIB, (text) => parseDraft(text, 'a.yaml')],
  bundle: [512 * KIB, (text) => parseBundle('b.yaml', text)],
  'clouds.yaml': [1024 * KIB, (text) => parsePythonYaml(text, 'clouds.yaml')],
  template: [4096 * KIB, parseObjects],
  manifests: [4096 * KIB, manifestsIn],
  'pod spec': [768 * KIB, (text) => readFields(text, 'the spec')],
  'hook command': [1024 * KIB, parseStringMap],
};

const said: Record<string, Record<string, string>> = {};
for (const [reader, [bytes, read]] of Object.entries(READERS)) {
  // The flat shapes take a while, and matter most to the largest file.
  for (const [shape, make] of Object.entries(SHAPES).slice(0, reader === 'kubeconfig' ? undefined : 6)) {
    const outcome = await Promise.try(() => read(make(bytes))).then(() => 'read', messageOf);
    (said[shape] ??= {})[reader] = outcome;
  }
}
console.log(JSON.stringify(said));
