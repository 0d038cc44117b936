/** `undefined` when the text is not JSON. The parser's own error would quote the text, which may hold a secret. */
export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
