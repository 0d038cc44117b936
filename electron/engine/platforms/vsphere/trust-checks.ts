// The cases in which the provider would not hold vCenter to the approved thumbprint.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult } from '../../../../shared/common/checks.ts';
import { proxyFromEnvironment } from '../../../../shared/node/http/proxy.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { serverCertificate } from '../cloud/http.ts';
import { bareHost, serverOf } from './server.ts';

const CERTIFICATE = { id: 'certificate', title: 'vCenter’s certificate' };

type ClusterSpec = { thumbprint?: string; template?: { spec?: ClusterSpec } } | undefined;

function lacksThumbprint(manifests: readonly Manifest[]): boolean {
  // A ClusterClass may set it by a patch, which is text to us.
  const isPatchedIn = manifests.some(
    ({ kind, spec }) => kind === 'ClusterClass' && JSON.stringify(spec).includes('thumbprint'),
  );
  return manifests.some((object) => {
    const spec = object.spec as ClusterSpec;
    if (object.kind === 'VSphereCluster') return !spec?.thumbprint;
    return object.kind === 'VSphereClusterTemplate' && !isPatchedIn && !spec?.template?.spec?.thumbprint;
  });
}

export async function trustChecks(answers: Answers, signal: AbortSignal, objects: Manifest[]): Promise<CheckResult[]> {
  const url = serverOf(answers);
  const { certificate, verifyError } = await serverCertificate(url, { signal });
  if (certificate.validToDate < new Date()) {
    const detail = `It expired on ${certificate.validTo}, and the provider refuses it even with a thumbprint.`;
    return [{ ...CERTIFICATE, status: 'block', detail, fix: 'Have it renewed, and approve the new one.' }];
  }
  if (verifyError && proxyFromEnvironment(url)) {
    const detail =
      'vCenter is reached through a proxy, where the provider cannot trust a certificate by its thumbprint.';
    const fix = `Add ${bareHost(url)} to NO_PROXY, or add vCenter’s CA to this computer’s trust store.`;
    return [{ ...CERTIFICATE, status: 'block', detail, fix }];
  }
  if (lacksThumbprint(objects)) {
    const detail =
      'Your template sets no thumbprint, so the provider would send the password to any server that answers.';
    const fix = "Add thumbprint: '${VSPHERE_TLS_THUMBPRINT}' to the spec of its VSphereCluster.";
    return [{ ...CERTIFICATE, status: 'block', detail, fix, field: 'template' }];
  }
  return [];
}
