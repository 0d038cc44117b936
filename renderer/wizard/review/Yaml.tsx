import type { ReactNode } from 'react';
import { CST, Lexer } from 'yaml';
import styles from './Yaml.module.css';

/** Fills the nearest positioned ancestor. */
export function Yaml({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <pre className={styles.yaml} role="region" aria-label={label} tabIndex={0}>
      {yamlTokens(text).map((token, index) =>
        token.kind === 'plain' ? (
          token.text
        ) : (
          <span key={index} className={styles[token.kind]}>
            {token.text}
          </span>
        ),
      )}
    </pre>
  );
}

interface YamlToken {
  kind: 'key' | 'value' | 'comment' | 'plain';
  text: string;
}

// The lexer's own markers, which are not part of the source.
const MARKERS = new Set<string>([CST.DOCUMENT, CST.FLOW_END, CST.SCALAR]);

/** Splits YAML for colouring. The texts, joined, are the source. */
export function yamlTokens(source: string): YamlToken[] {
  const lexemes = [...new Lexer().lex(source)];
  return lexemes.flatMap((text, index): YamlToken[] => {
    if (MARKERS.has(text)) return [];
    const type = lexemes[index - 1] === CST.SCALAR ? 'scalar' : CST.tokenType(text);
    if (type === 'comment') return [{ kind: 'comment', text }];
    if (!type?.endsWith('scalar')) return [{ kind: 'plain', text }];
    return [{ kind: lexemes[index + 1] === ':' ? 'key' : 'value', text }];
  });
}
