// The files of this computer that the answers send to the nodes.
import type { Answers } from './answers.ts';
import { mapValues } from './maps.ts';

/** The API server's arguments whose value is such a file. */
export const FILE_ARGUMENTS: readonly string[] = ['oidc-ca-file', 'authentication-config', 'audit-policy-file'];

export interface NodeFile {
  path: string;
  /** The answer that names it. It is also the name of the cluster's own copy. */
  field: string;
}

export const argumentField = (name: string): string => `kubernetes.apiServerArgs.${name}`;

export function nodeFilesOf({ authorities = [], kubernetes }: Answers): NodeFile[] {
  return [
    ...authorities.map((path, index) => ({ path, field: `authorities.${index}` })),
    ...Object.entries(kubernetes?.apiServerArgs ?? {})
      .filter(([name]) => FILE_ARGUMENTS.includes(name))
      .map(([name, path]) => ({ path, field: argumentField(name) })),
  ];
}

export function withNodeFiles(answers: Answers, pathOf: (file: NodeFile) => string): Answers {
  const { authorities, kubernetes } = answers;
  const apiServerArgs = mapValues(kubernetes?.apiServerArgs, (path, name) =>
    FILE_ARGUMENTS.includes(name) ? pathOf({ path, field: argumentField(name) }) : path,
  );
  return {
    ...answers,
    ...(authorities && { authorities: authorities.map((path, at) => pathOf({ path, field: `authorities.${at}` })) }),
    ...(kubernetes?.apiServerArgs && { kubernetes: { ...kubernetes, apiServerArgs } }),
  };
}
