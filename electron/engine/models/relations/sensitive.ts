// Which relation data looks like a secret. Many charms pass passwords as plain data, and nothing marks them as such.

const WORDS =
  'passw|passphrase|secret|token|credential|private.?key|api.?key|access.?key|(?<![a-z])(?:pass|pwd|keys?|auth|cookie|salt|keytab|kubeconfig)(?![a-z])';
const SENSITIVE_KEY = new RegExp(WORDS);
const SENSITIVE_VALUES = [
  /secret:(?:\/\/[\w-]{1,64}\/)?[a-z\d]{20}/,
  /private key-----/,
  // A URL with a password.
  /:\/\/[^\s/:@]{0,256}:[^\s@]{1,1024}@/,
  // A field of JSON, YAML or a connection string, however often it has been quoted.
  new RegExp(`(?:${WORDS})[\\w-]{0,32}[\\\\"']{0,16} ?[:=]`),
];

/** `adminPass` gives `admin_pass`. */
const toSnakeCase = (text: string): string => text.replaceAll(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();

export function isSensitive(key: string, value: string): boolean {
  const text = toSnakeCase(value);
  return SENSITIVE_KEY.test(toSnakeCase(key)) || SENSITIVE_VALUES.some((pattern) => pattern.test(text));
}
