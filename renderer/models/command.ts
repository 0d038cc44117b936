// The command line that does what a wizard is about to. It never holds a secret.
import { MASK, masked } from '../../shared/common/masking.ts';
import { formatStorage } from '../../shared/common/models/storage-choices.ts';
import type { ModelRef, Target } from '../../shared/common/models/views.ts';
import type { RequestBody } from '../../shared/common/requests.ts';
import { shellWord } from '../../shared/common/shell.ts';

export type ReviewedRequest = RequestBody<
  'add-model' | 'deploy' | 'deploy-bundle' | 'refresh' | 'upgrade-model' | 'upgrade-operator'
>;

const option = (flag: string, value: string | undefined): string[] => (value === undefined ? [] : [flag, value]);
const when = (isOn: boolean | undefined, flag: string): string[] => (isOn ? [flag] : []);

function targetWords(target: Target): string[] {
  if ('cluster' in target) return ['--cluster', target.cluster];
  return [...option('--kubeconfig', target.kubeconfig), ...option('--context', target.context)];
}

function charmWords(request: RequestBody<'deploy' | 'refresh'>): string[] {
  const { channel, revision, config = {}, resources = {}, baseImage, trust } = request;
  return [
    ...option('--channel', channel),
    ...option('--revision', revision?.toString()),
    ...Object.entries(config).flatMap(([name, value]) => ['--config', `${name}=${masked(name, value)}`]),
    ...Object.entries(resources).flatMap(([name, given]) => [
      '--resource',
      `${name}=${typeof given === 'string' ? given : given.username ? `${name}.yaml` : given.registrypath}`,
    ]),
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
        ...['app', 'deploy', request.charm, ...(request.application ? [request.application] : [])],
        ...option('--units', request.units === 1 ? undefined : request.units?.toString()),
        ...charmWords(request),
        ...Object.entries(request.storage ?? {}).flatMap(([name, one]) => [
          '--storage',
          `${name}=${formatStorage(one)}`,
        ]),
        ...['--model', model],
      ];
    case 'deploy-bundle':
      return ['app', 'deploy', request.bundle, ...when(request.trust, '--trust'), '--model', model];
    case 'refresh':
      return ['app', 'refresh', request.application, request.charm, ...charmWords(request), '--model', model];
    case 'upgrade-model':
    case 'upgrade-operator':
      return [
        ...(request.operation === 'upgrade-model'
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
