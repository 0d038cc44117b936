import type { ReactNode } from 'react';
import { yamlTokens } from './yaml-tokens.ts';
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
