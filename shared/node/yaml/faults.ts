// Words for what is wrong in a user's YAML. They never quote it, since it may hold a password.
import type { YAMLError } from 'yaml';

export const TAG_ADVICE = 'YAML reads a leading "!" as a tag. Put the value in quotes.';

/** YAML's own, and those that PyYAML writes. */
const KNOWN_TAG =
  /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq|set|omap|pairs|binary|timestamp|merge|python\/.+)$/;

/** The parser drops a tag that it does not know, and with it the start of what was meant as text. */
export function isStrayTag(tag: string | undefined): boolean {
  return tag !== undefined && !KNOWN_TAG.test(tag);
}

/** What copying from a web page or a chat leaves, and the parser has no words for. */
function pastingFault(line: string): string | undefined {
  if (line.startsWith('```')) return 'the line is a Markdown fence';
  return line.includes('\u00A0') ? 'the line has a no-break space where a plain one belongs' : undefined;
}

/** The parser ends some messages with the text that it met. */
export function notYaml(message: string): string {
  return `This is not valid YAML: ${message.replace(/((?<=\S): | \\).*/s, '')}.`;
}

/** `line` is the text of the line that the error is on. */
export function describeYamlError({ code, message }: YAMLError, line: string): string {
  return code === 'TAG_RESOLVE_FAILED' ? TAG_ADVICE : notYaml(pastingFault(line) ?? message);
}
