// The checks of a variable that follow from its question: whether it is required, its kind and its choices.
import { constants } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { codeOf } from '../../../shared/common/errors.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';

const MAX_BYTES = 64 * 1024;

export async function pathProblem(path: string, kind: 'file' | 'folder'): Promise<string | undefined> {
  try {
    await access(path, constants.R_OK);
    const found = await stat(path);
    return (kind === 'file' ? found.isFile() : found.isDirectory()) ? undefined : `${path} is not a ${kind}.`;
  } catch (error) {
    if (codeOf(error) === 'EACCES') return `You may not read ${path}.`;
    // A key that was pasted in place of its path must not be repeated.
    return /[{"=]/.test(path) || path.length > 255 ? `Give the path of a ${kind}.` : `There is no ${kind} ${path}.`;
  }
}

export async function variableProblem(question: Question, value: string | undefined): Promise<string | undefined> {
  const { label, kind, required, choices = [] } = question;
  if (value === undefined) return required && question.default === undefined ? `${label} is required.` : undefined;
  if (value === '') return undefined;
  if (Buffer.byteLength(value) > MAX_BYTES) return `An answer holds at most ${MAX_BYTES / 1024} KiB.`;
  if (kind !== 'lines' && /[\n\r\u0085\u2028\u2029]/.test(value)) return `${label} must be one line.`;
  if (/[^\P{Cc}\t\n\r]/u.test(value) || !value.isWellFormed()) return `${label} holds a character that is not text.`;
  if (kind === 'file' || kind === 'folder') return pathProblem(value, kind);
  const allowed = choices.map((choice) => choice.value);
  if (kind !== 'choice' || allowed.includes(value)) return undefined;
  return `${label} is one of ${allowed.join(', ')}, not ${JSON.stringify(value)}.${suggestion(value, allowed)}`;
}
