import { readFile } from 'node:fs/promises';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { templateOf } from '../../templates/read.ts';
import { render } from '../../templates/render.ts';
import { badTemplate } from '../../templates/syntax.ts';
import type { Provider } from '../platform.ts';
import { needsOwnNetwork } from '../supplied/exposure.ts';
import { launchOf } from './launch.ts';
import { type AddedProvider, FILES, providerFile } from '../supplied/store.ts';

export function providerOf({ name, flags, questions }: AddedProvider): Provider {
  /** A bare system has no answers, and takes what the environment has. */
  async function workload(answers: Answers | undefined): Promise<Manifest[]> {
    const template = templateOf(await readFile(await providerFile(name, FILES.workload), 'utf8'));
    const given = answers?.variables ?? process.env;
    const values = template.variables.map((variable) => [variable.name, given[variable.name] ?? ''] as const);
    const secrets = questions.filter(({ secret }) => secret).map(({ variable }) => variable);
    return render(template, Object.fromEntries(values), secrets);
  }
  const needsTemplate = (): never => {
    throw badTemplate(`The ${name} provider was added without a template, so name one.`);
  };
  return {
    async controllers({ answers }) {
      const objects = await workload(answers);
      const { files, ...launch } = launchOf(objects, flags);
      return [
        {
          name,
          program: (signal) => providerFile(name, FILES.manager, signal),
          manifests: [(signal): Promise<string> => providerFile(name, FILES.crds, signal), objects],
          files: () => Promise.resolve(files),
          needsOwnNetwork: await needsOwnNetwork(name),
          ...launch,
        },
      ];
    },
    credentials: async (answers) =>
      (await workload(answers)).filter(({ kind }) => /^(?:Namespace|Secret|ConfigMap)$/.test(kind)),
    template: needsTemplate,
    addons: [],
    plan: needsTemplate,
    derivedVariables: () => Promise.resolve({}),
  };
}
