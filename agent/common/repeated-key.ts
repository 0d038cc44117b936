import { type Document, isScalar, visit } from 'yaml';

/**
 * The offset of a key that its map has already. The parser's own `uniqueKeys` compares each key with every other,
 * which takes a minute for a large file.
 */
export function repeatedKeyIn(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) offset ??= key.range?.[0];
        seen.add(key.value);
      }
    },
  });
  return offset;
}
