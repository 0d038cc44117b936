// What adding a cluster does to the bytes of a kubeconfig.
import { isDeepStrictEqual } from 'node:util';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { utf16fromString } from '@exodus/bytes/utf16.js';
import { InputError } from '../../../shared/common/errors.ts';
import { invalidKubeconfig, parseKubeconfig } from '../../../shared/node/kube/access/read.ts';
import { contentOf, type NamedEntry, type Section, withEntry, withField } from './splice.ts';

export type Entries = Record<Section, NamedEntry>;

const SECTIONS = ['clusters', 'users', 'contexts'] as const;
const UTF16_FORMATS = { 'utf-16le': 'uint8-le', 'utf-16be': 'uint8-be' } as const;

export interface KubeconfigText {
  path: string;
  text: string;
  /** Gives a text the encoding and the byte order mark that this one had. */
  encode: (text: string) => Buffer;
}

/** Refuses what is not a kubeconfig. Line ends stay as they are. */
export function decodeKubeconfig(bytes: Buffer, path: string): KubeconfigText {
  const whole = legacyHookDecode(bytes);
  const bom = getBOMEncoding(bytes);
  // kubectl takes a carriage return alone for a line's end, and our parser does not.
  const lineEnd = whole.includes('\r') && !whole.includes('\n') ? '\r' : '\n';
  function encode(text: string): Buffer {
    const saved = (bom ? '\uFEFF' : '') + text.replaceAll('\n', lineEnd);
    return Buffer.from(bom && bom !== 'utf-8' ? utf16fromString(saved, UTF16_FORMATS[bom]) : saved);
  }
  const text = whole.replaceAll(lineEnd, '\n');
  // Decoding replaces invalid bytes, which writing the file back would make permanent.
  if (text.includes('\0') || !encode(text).equals(bytes))
    throw invalidKubeconfig(`${path} is not UTF-8 text.`, 'Save it as UTF-8 and try again.');
  parseKubeconfig(text, path);
  return { path, text, encode };
}

function listIn(content: Record<string, unknown>, section: Section): NamedEntry[] {
  return (content[section] ?? []) as NamedEntry[];
}

/** What the user has added to our entry since, such as a context's namespace, does not make it another's. */
function holds(found: NamedEntry, wanted: NamedEntry): boolean {
  const { name: _name, ...parts } = wanted;
  return Object.entries(parts).every(([part, fields]) =>
    isDeepStrictEqual({ ...(found[part] as object), ...(fields as object) }, found[part]),
  );
}

export function standingOf(text: string, entries: Entries): { missing: Section[]; clashing: Section[] } {
  const content = contentOf(text);
  const standing = { missing: [] as Section[], clashing: [] as Section[] };
  for (const section of SECTIONS) {
    const found = listIn(content, section).find(({ name }) => name === entries[section].name);
    if (!found) standing.missing.push(section);
    else if (!holds(found, entries[section])) standing.clashing.push(section);
  }
  return standing;
}

/** The result is read back, and must mean exactly the old file with these entries. */
export function withEntries({ path, text }: KubeconfigText, entries: Entries, use: boolean): string {
  const { missing, clashing } = standingOf(text, entries);
  const sections = SECTIONS.filter((section) => missing.includes(section) || clashing.includes(section));
  const expected = contentOf(text);
  const fields: Record<string, unknown> = Object.keys(expected).length > 0 ? {} : { apiVersion: 'v1', kind: 'Config' };
  if (use && expected['current-context'] !== entries.contexts.name) fields['current-context'] = entries.contexts.name;

  Object.assign(expected, fields);
  for (const section of sections) {
    const list = listIn(expected, section);
    const index = list.findIndex(({ name }) => name === entries[section].name);
    expected[section] = index < 0 ? [...list, entries[section]] : list.with(index, entries[section]);
  }
  try {
    let edited = text;
    for (const [key, value] of Object.entries(fields)) edited = withField(edited, key, value);
    for (const section of sections) edited = withEntry(edited, section, entries[section]);
    parseKubeconfig(edited, path);
    if (isDeepStrictEqual(contentOf(edited), expected)) return edited;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  throw invalidKubeconfig(
    `Slipway cannot edit ${path} without changing its other entries, perhaps because they share a YAML anchor.`,
    'Add the cluster under another name, or list its own kubeconfig in KUBECONFIG. Nothing was changed.',
  );
}
