import { expect, test } from 'vitest';
import * as fc from 'fast-check';
import { errorInLog, ProviderErrors } from '../../../electron/engine/clusters/session/provider-errors.ts';
import { ClusterView } from '../../../electron/engine/clusters/view/view.ts';
import type { Trouble } from '../../../shared/common/runs.ts';

const SUBJECT =
  'controller="awsmachine" controllerKind="AWSMachine" AWSMachine="default/one" namespace="default" name="one"';
const klog = (error: string) =>
  `E1225 10:00:00.0 7 controller.go:353] "Reconciler error" err=${JSON.stringify(error)} ${SUBJECT}`;

function viewOf(...conditions: object[]) {
  const kind = { apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2', kind: 'AWSMachine' };
  return new ClusterView([{ ...kind, metadata: { name: 'one' }, spec: {}, status: { conditions } } as any]);
}

function follow() {
  const shown: (Trouble | undefined)[] = [];
  const finder = new ProviderErrors('demo', (trouble) => shown.push(trouble));
  const log = (...lines: string[]) =>
    lines.forEach((text) => finder.onLog({ time: 0, source: 'aws', level: 'error', text }));
  return { shown, finder, log };
}

test('any error is read back exactly from a log line', async () => {
  const text = fc.string({ minLength: 1, unit: fc.constantFrom('a', ' ', '"', '\\', '=', ' name="x"', 'é', '\n') });
  await fc.assert(
    fc.property(text, (message) => {
      const zap = JSON.stringify({
        msg: 'Reconciler error',
        controllerKind: 'AWSMachine',
        name: 'one',
        error: message,
      });
      for (const line of [klog(message), zap])
        expect(errorInLog(line)).toEqual({ kind: 'AWSMachine', name: 'one', message });
    }),
    { seed: 1 },
  );
});

test('a logged error is shown once, and goes when its subject gets further', () => {
  const { shown, finder, log } = follow();
  finder.onView(viewOf());
  log(
    klog('Operation cannot be fulfilled on awsmachines'),
    klog('VcpuLimitExceeded, request 1f-a'),
    klog('VcpuLimitExceeded, request 77-b'),
  );
  finder.onView(viewOf({ type: 'Ready', status: 'False' }));
  expect(shown).toEqual([
    { source: 'AWSMachine/one', message: 'VcpuLimitExceeded, request 1f-a', remedy: expect.stringContaining('quota') },
  ]);
  finder.onView(viewOf({ type: 'Ready', status: 'True' }));
  expect(shown.slice(1)).toEqual([undefined]);
});

test('an error that is told in two ways is shown once', () => {
  const { shown, finder, log } = follow();
  finder.onView(viewOf());
  for (let pass = 0; pass < 3; pass++) {
    log(klog('failed to get SKU: 401 Unauthorized'));
    finder.onEvent({ kind: 'AWSMachine', name: 'one', message: 'No capacity: failed to get SKU:\n401 Unauthorized' });
  }
  log(klog('no such image'));
  expect(shown.map((one) => one?.message)).toEqual(['failed to get SKU: 401 Unauthorized', 'no such image']);
});

test('a webhook that has not started yet is no trouble, but one that cannot be trusted is', () => {
  const { shown, log } = follow();
  const call = 'failed calling webhook "default.aws": failed to call webhook: Post "https://127.0.0.1:32977/mutate"';
  log(klog(`${call}: dial tcp 127.0.0.1:32977: connect: connection refused`), klog(`${call}: x509: unknown authority`));
  expect(shown).toMatchObject([{ message: expect.stringContaining('x509') }]);
});

test('an error of several lines is read whole', () => {
  const { shown, log } = follow();
  log(
    'E1225 10:00:00.0 7 controller.go:353] "Reconciler error" err=<',
    '\tauthentication failed:',
    '\t"invalid_client"',
    ` > ${SUBJECT}`,
  );
  expect(shown.map((trouble) => trouble?.message)).toEqual(['authentication failed: "invalid_client"']);
});

test('a condition from the last run counts only if it lasts', () => {
  const { shown, finder } = follow();
  finder.onView(viewOf({ type: 'InstanceReady', status: 'False', reason: 'Failed', message: 'No such image' }));
  expect(shown).toEqual([]);
  finder.endGracePeriod();
  expect(shown).toMatchObject([{ message: 'No such image' }]);
});

test('a failed condition is trouble, and a wait is not', () => {
  const { shown, finder } = follow();
  finder.onView(viewOf());
  const unmet = (type: string, reason: string, message: string, severity?: string) => ({
    type,
    status: 'False',
    reason,
    message,
    severity,
  });
  finder.onView(
    viewOf(unmet('InstanceReady', 'WaitingForBootstrapData', 'Not yet', 'Info'), unmet('Ready', 'NotReady', 'Soon')),
  );
  finder.onView(
    viewOf(
      unmet('Ready', 'Failed', '0 of 2 completed', 'Error'),
      unmet('InstanceReady', 'InstanceProvisionFailed', 'No such image'),
    ),
  );
  finder.onView(viewOf());
  expect(shown.map((trouble) => trouble?.message)).toEqual(['No such image', undefined]);
});
