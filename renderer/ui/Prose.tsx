import type { ReactNode } from 'react';

/** The engine's messages mark commands with backticks. This sets those as code, and the rest stays plain text. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 0 ? part : <code key={index}>{part}</code>));
}
