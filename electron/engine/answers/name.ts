/** Leaves room in Kubernetes's 63 characters for the names that are made from it. */
const MAX_LENGTH = 40;

export function nameProblem(name: string): string | undefined {
  if (name === '') return 'The cluster needs a name.';
  if (name.length > MAX_LENGTH) return `A name has at most ${MAX_LENGTH} characters; this one has ${name.length}.`;
  const stray = /[^a-z0-9-]/u.exec(name)?.[0];
  if (stray) return `A name holds only lowercase letters, digits and hyphens, so not ${JSON.stringify(stray)}.`;
  return name.startsWith('-') || name.endsWith('-') ? 'A name starts and ends with a letter or a digit.' : undefined;
}
