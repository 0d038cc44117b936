import type { Answers } from '../../../shared/common/answers.ts';
import { proxyEnvironment } from '../../../shared/common/node-proxy.ts';

/** For a container that calls a public cloud's API: a pod does not inherit its node's proxy. */
export function throughProxy(container: { env?: object[] }, answers: Answers): void {
  const proxy = proxyEnvironment(answers, ['.internal']);
  if (proxy.length > 0) container.env = [...(container.env ?? []), ...proxy];
}
