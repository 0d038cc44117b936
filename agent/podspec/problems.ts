// Errors name the field and never its value, which may be a password.
import type * as z from 'zod/mini';
import { InputError } from '../../shared/common/errors.ts';

const MOST_SHOWN = 5;
const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
  record: 'a map',
};

export function invalidSpec(...problems: string[]): InputError {
  const more = problems.length > MOST_SHOWN ? `; and ${problems.length - MOST_SHOWN} more` : '';
  return new InputError('invalid-pod-spec', `Invalid pod spec: ${problems.slice(0, MOST_SHOWN).join('; ')}${more}.`, {
    remedy: 'Correct what the charm passes to pod-spec-set.',
  });
}

function fieldAt(path: readonly PropertyKey[]): string {
  const parts = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`));
  return parts.join('').replace(/^\./, '');
}

export function describeIssue(issue: z.core.$ZodIssue, parent: readonly PropertyKey[] = []): string[] {
  const path = [...parent, ...issue.path];
  const field = fieldAt(path);
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => `${fieldAt([...path, key])} is not a known field`);
    case 'invalid_type':
      if (issue.input === undefined) return [`${field} is required`];
      return [`${field} must be ${TYPE_WORDS[issue.expected] ?? issue.expected}`];
    case 'invalid_value':
      return [`${field} must be one of ${issue.values.join(', ')}`];
    case 'invalid_key':
      return issue.issues.flatMap((inner) => describeIssue(inner, path));
    case 'invalid_union':
      return (issue.errors.at(-1) ?? []).flatMap((inner) => describeIssue(inner, path));
    default:
      return [`${field} ${issue.message === 'Invalid input' ? 'is out of range' : issue.message}`];
  }
}
