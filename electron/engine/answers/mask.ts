// Finds known secrets in text, however a program has written them.
import { MASK } from '../../../shared/common/masking.ts';

export type Redact = (text: string) => string;

/** Anything shorter is in every line by chance. */
const MIN_LENGTH = 4;
const BASE64_CHARACTER = /[\w+/=-]/;
const XML_ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' };

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const hex = (character: string): string => character.charCodeAt(0).toString(16);

function escapedForms(secret: string): string[] {
  const json = inJson(secret);
  const goJson = json.replaceAll(/[<>&]/g, (one) => `\\u00${hex(one)}`);
  const url = encodeURIComponent(secret.toWellFormed());
  const strictUrl = url.replaceAll(/[!'()*]/g, (one) => `%${hex(one).toUpperCase()}`);
  return [
    ...[secret, json, goJson, inJson(json), inJson(goJson)],
    ...[url, strictUrl, strictUrl.replaceAll('%20', '+'), new URLSearchParams({ s: secret }).toString().slice(2)],
    // Go leaves these alone in a URL's password.
    strictUrl.replaceAll(/%(24|26|2B|2C|3B|3D)/g, decodeURIComponent),
    secret.replaceAll("'", "''"),
    secret.replaceAll("'", String.raw`'\''`),
    secret.replaceAll(/[&<>"']/g, (one) => XML_ENTITIES[one] ?? one),
  ];
}

/** For each of the three places where it can start, the characters that do not depend on its neighbours. */
function base64Forms(text: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(text)]);
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

function distinct(forms: string[]): string[] {
  return [...new Set(forms)].filter((form) => form.length >= MIN_LENGTH);
}

function* placesOf(form: string, text: string): Generator<[number, number]> {
  for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) yield [at, at + form.length];
}

/** `pieces` need no escaping: the lines of a private key, which a log holds one at a time. */
export function masker(secrets: readonly string[], pieces: readonly string[] = []): Redact {
  const escaped = distinct(distinct([...secrets]).flatMap(escapedForms));
  const once = [...escaped, ...pieces].flatMap(base64Forms);
  // A Secret inside an add-on's Secret is encoded twice.
  const twice = distinct([...secrets])
    .flatMap(base64Forms)
    .flatMap(base64Forms);
  const encoded = distinct([...once, ...once.map((form) => form.replaceAll('+', '-').replaceAll('/', '_')), ...twice]);
  const plain = distinct([...escaped, ...pieces]);

  return (text) => {
    let hidden: Uint8Array | undefined;
    for (const form of plain) {
      for (const [start, end] of placesOf(form, text)) (hidden ??= new Uint8Array(text.length)).fill(1, start, end);
    }
    for (const form of encoded) {
      for (let [start, end] of placesOf(form, text)) {
        hidden ??= new Uint8Array(text.length);
        // The characters on either side hold some of its bits.
        while (!hidden[start - 1] && BASE64_CHARACTER.test(text.charAt(start - 1))) start--;
        while (!hidden[end] && BASE64_CHARACTER.test(text.charAt(end))) end++;
        hidden.fill(1, start, end);
      }
    }
    return hidden ? withMasks(text, hidden) : text;
  };
}

function withMasks(text: string, hidden: Uint8Array): string {
  let result = '';
  let shownFrom = 0;
  for (let start = hidden.indexOf(1); start >= 0; start = hidden.indexOf(1, shownFrom)) {
    result += text.slice(shownFrom, start) + MASK;
    const end = hidden.indexOf(0, start);
    shownFrom = end < 0 ? text.length : end;
  }
  return result + text.slice(shownFrom);
}
