// Rules for single answers that the clouds share. Each returns what is wrong, or nothing.
import { isIP } from 'node:net';
import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';

export type Rule = (value: string) => string | undefined;

/** An answer that was left out breaks no rule. */
export function brokenRules({ variables }: Answers, rules: Record<string, Rule>): FieldProblem[] {
  return Object.entries(rules).flatMap(([variable, rule]) => {
    const message = variables[variable] ? rule(variables[variable]) : undefined;
    return message ? [{ field: `variables.${variable}`, message }] : [];
  });
}

export function matching(pattern: RegExp, message: string): Rule {
  return (value) => (pattern.test(value) ? undefined : message);
}

export function wholeNumber(least: number, most: number): Rule {
  return (value) =>
    /^[1-9]\d*$/.test(value) && Number(value) >= least && Number(value) <= most
      ? undefined
      : `Use a whole number from ${least} to ${most}.`;
}

export const resourceName: Rule = matching(
  /^[a-z]([a-z\d-]{0,61}[a-z\d])?$/,
  'Use up to 63 lower-case letters, digits and hyphens, and start with a letter.',
);

export function isHost(value: string): boolean {
  if (/^[\d.]+$/.test(value) || value.includes(':')) return isIP(value) !== 0;
  return value.length <= 253 && value.split('.').every((label) => /^[a-z\d]([\w-]*[a-z\d])?$/i.test(label));
}

export function sshKeyProblem(key: string): string | undefined {
  if (!/^(ssh|ecdsa|sk)-[\w@.-]+ \S/.test(key))
    return 'Give the one line of a public key, such as the contents of ~/.ssh/id_ed25519.pub.';
  // Cluster API writes the key into cloud-init's YAML and Jinja without quoting it.
  return /:(\s|$)|\s#|\{[{%#]/.test(key)
    ? 'cloud-init would misread the comment at the end of this key. Remove the comment.'
    : undefined;
}

export function certificatesProblem(pem: string): string | undefined {
  if (pem.includes('PRIVATE KEY')) return 'This holds a private key. Give only the CA certificate.';
  return pem.includes('-----BEGIN CERTIFICATE-----')
    ? undefined
    : 'Give the certificate in PEM: the text that starts with -----BEGIN CERTIFICATE-----.';
}
