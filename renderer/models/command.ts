// The command line that does what a wizard is about to. It never holds a secret.
import type { RequestFor } from '../../shared/common/ipc/models.ts';
import { MASK, masked } from '../../shared/common/masking.ts';
import { formatStorage } from '../../shared/common/models/storage-choices.ts';
import type { ModelRef, Target } from '../../shared/common/models/views.ts';
import { shellWord } from '../../shared/common/shell.ts';

export type ReviewedRequest = RequestFor<'add-model' | 'deploy' | 'deploy-bundle' | 'refresh' | 'upgrade'>;

const option = (flag: string, value: string | undefined): string[] => (value === undefined ? [] : [flag, value]);
const when = (isOn: boolean, flag: string): string[] => (isOn ? [flag] : []);

function targetWords(target: Target): string[] {
  if ('cluster' in target) return ['--cluster', target.cluster];
  return [...option('--kubeconfig', target.kubeconfig), ...option('--context', target.context)];
}

function charmWords(request: RequestFor<'deploy' | 'refresh'>): string[] {
  const { channel, revision, config, resources, files = {}, baseImage, trust } = request;
  return [
    ...option('--channel', channel),
    ...option('--revision', revision?.toString()),
    ...Object.entries(config).flatMap(([name, value]) => ['--config', `${name}=${masked(name, value)}`]),
    ...Object.entries(resources).flatMap(([name, { registrypath, username }]) => [
      '--resource',
      `${name}=${username ? `${name}.yaml` : registrypath}`,
    ]),
    ...Object.entries(files).flatMap(([name, path]) => ['--resource', `${name}=${path}`]),
    ...option('--base-image', baseImage),
    ...when(trust, '--trust'),
  ];
}

function requestWords(model: string, request: ReviewedRequest): string[] {
  switch (request.operation) {
    case 'add-model':
      return [
        ...['model', 'add', model],
        ...option('--image-repository', request.repository),
        ...option('--registry-username', request.credentials?.username),
        ...when(request.skipPush, '--no-push'),
        ...option('--storage-class', request.storageClass),
      ];
    case 'deploy':
      return [
        ...['app', 'deploy', request.charm, request.application],
        ...option('--units', request.units === 1 ? undefined : String(request.units)),
        ...charmWords(request),
        ...Object.entries(request.storage ?? {}).flatMap(([name, one]) => [
          '--storage',
          `${name}=${formatStorage(one)}`,
        ]),
        ...['--model', model],
      ];
    case 'deploy-bundle':
      return ['app', 'deploy', request.path, ...when(request.trust, '--trust'), '--model', model];
    case 'refresh':
      return ['app', 'refresh', request.application, request.charm, ...charmWords(request), '--model', model];
    case 'upgrade':
      return [
        ...(request.application === undefined
          ? ['model', 'upgrade', model]
          : ['operator', 'upgrade', request.application, '--model', model]),
        ...['--to', request.version],
        ...option('--base', request.base),
        ...when(request.force, '--force'),
      ];
  }
}

export function commandFor({ target, model }: ModelRef, request: ReviewedRequest): string {
  const line = ['slipway', ...requestWords(model, request), ...targetWords(target)].map(shellWord).join(' ');
  return request.operation === 'add-model' && request.credentials
    ? `SLIPWAY_REGISTRY_PASSWORD='${MASK}' ${line}`
    : line;
}
