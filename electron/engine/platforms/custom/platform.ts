import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { defineCloud } from '../cloud/define.ts';
import type { Platform } from '../platform.ts';
import { type AddedProvider, FILES, providerFile } from '../supplied/store.ts';

const UNTESTED =
  'Slipway cannot test the account of an added provider. Its controller reports a refusal during create.';

function problemsOf({ name, hasTemplate, questions }: AddedProvider, answers: Answers): FieldProblem[] {
  // These would be taken for the placeholders of a controller's arguments and environment.
  const problems = questions
    .filter(({ section, variable }) => section === 'account' && /\{\{\w+\}\}/.test(answers.variables[variable] ?? ''))
    .map(({ variable }) => ({ field: `variables.${variable}`, message: 'It cannot hold a word between {{ and }}.' }));
  if (hasTemplate || answers.template) return problems;
  return [
    ...problems,
    { field: 'template', message: `The ${name} provider was added without a template, so name one.` },
  ];
}

export function addedPlatform(added: AddedProvider): Platform {
  const { name, questions } = added;
  return defineCloud({
    info: {
      id: name,
      title: name,
      summary: 'A Cluster API provider that you added.',
      highlights: [added.hasTemplate ? 'Has a template of its own' : 'Needs a clusterctl template'],
      questions,
    },
    managers: [],
    problems: (answers) => problemsOf(added, answers),
    provider: async () => (await import('./provider.ts')).providerOf(added),
    api: () =>
      Promise.resolve({
        find: () => Promise.resolve([]),
        test: () => Promise.resolve({ status: 'connected', identity: UNTESTED }),
      }),
    isOpaque: true,
    file: added.hasTemplate ? () => providerFile(name, FILES.template) : undefined,
    checks: async () => [
      { id: 'account', title: `${name} account`, status: 'warn', detail: UNTESTED },
      ...(await (await import('../supplied/exposure.ts')).exposureChecks(name)),
    ],
  });
}
