// The checks of the user's hosts, made on all at once. They change nothing.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult, Finding } from '../../../../shared/common/checks.ts';
import { hostTitle, MAX_HOSTS, type PlacedHost, placedHosts, wantedHosts } from '../../../../shared/common/hosts.ts';
import { withDefaults } from '../../../../shared/common/platforms.ts';
import { limitSignal } from '../../runs/endings.ts';
import type { HostCheckOptions } from '../platform.ts';
import { checkEndpoint } from './checks/endpoint.ts';
import { checkIdentity } from './checks/identity.ts';
import { blockedFrom, checkNetwork, checkReach } from './checks/network.ts';
import { failed, type Subject } from './checks/subject.ts';
import { checkClock, checkKernel, checkPorts, checkResources, checkSystem, checkVacancy } from './checks/system.ts';
import { type Listed, visitAll, type Visited } from './checks/visit.ts';
import { SshHost } from './host/ssh-host.ts';
import { SSH_INFO, sshProblems } from './questions.ts';

const LIMIT_MS = 120_000;

function resultOf({ placed, field, isSpare }: Listed, title: string, finding: Finding): CheckResult {
  const id = `${field}.${title.toLowerCase().replaceAll(' ', '-')}`;
  const result = { id, title, host: placed.address, field: `${field}.address`, ...finding };
  // A spare is checked again when it is needed.
  return isSpare && finding.status === 'block'
    ? { ...result, status: 'warn', detail: `${finding.detail} It is only a spare.` }
    : result;
}

async function judge(
  visited: readonly Visited[],
  answers: Answers,
  owner: string | undefined,
  signal: AbortSignal,
): Promise<CheckResult[]> {
  const subjectsOf = (hosts: readonly Visited[]): Subject[] =>
    hosts.flatMap(({ subject }) => (subject?.facts.os.kernel === 'Linux' ? subject : []));
  const checked = subjectsOf(visited.filter(({ isChecked }) => isChecked));
  // Those that are in the cluster, or are about to be.
  const peers = subjectsOf(
    visited.filter(({ isChecked, isSpare, subject }) => subject?.isOurs || (!isSpare && (isChecked || !owner))),
  );
  const joining = peers.filter((peer) => checked.includes(peer));
  const hasBadEndpoint = sshProblems(answers).some(({ field }) => /VIRTUAL_IP|ENDPOINT/.test(field));
  const untried = new Map<Subject, Finding>();
  const [endpoint, ...ways] = await Promise.all([
    hasBadEndpoint ? undefined : checkEndpoint(answers, joining, owner === undefined, signal).catch(failed),
    ...peers.map((from) => {
      const tried = checked.includes(from) ? peers : [from, ...joining];
      return blockedFrom(from, tried, signal).catch((error: unknown) => {
        untried.set(from, failed(error));
        return [];
      });
    }),
  ]);

  function findingsOf(subject: Subject): Record<string, Finding> {
    // Of a system that is not Linux, nothing more is known.
    if (!checked.includes(subject)) return { System: checkSystem(subject) };
    const { variables, kubernetesVersion } = answers;
    const vacancy = checkVacancy(subject);
    // The ports and networks of another cluster would only repeat that.
    if (vacancy.status === 'block') return { System: checkSystem(subject), 'In use': vacancy };
    const blocked = ways.flat().filter(({ from, to }) => (checked.includes(to) ? to : from) === subject);
    return {
      System: checkSystem(subject),
      'In use': vacancy,
      Resources: checkResources(subject),
      Kernel: checkKernel(subject, kubernetesVersion),
      Clock: checkClock(subject),
      Ports: checkPorts(subject),
      Network: checkNetwork(subject, variables),
      Name: checkIdentity(
        subject,
        subjectsOf(visited).filter(
          (other) => !checked.includes(other) || checked.indexOf(other) < checked.indexOf(subject),
        ),
      ),
      ...(peers.includes(subject) && { Reach: untried.get(subject) ?? checkReach(subject, blocked, peers, variables) }),
    };
  }
  const results = visited
    .filter(({ isChecked }) => isChecked)
    .flatMap((host) =>
      Object.entries({ SSH: host.login, ...(host.subject && findingsOf(host.subject)) }).map(([title, finding]) =>
        resultOf(host, title, finding),
      ),
    );
  return endpoint ? [...results, { id: 'api-address', title: 'API server address', ...endpoint }] : results;
}

export async function sshChecks(
  given: Answers,
  { only, owner, signal }: HostCheckOptions = {},
): Promise<CheckResult[]> {
  const answers = withDefaults(given, SSH_INFO);
  const wanted = new Set(wantedHosts(answers).map(({ address }) => address));
  const listed = (placed: PlacedHost, index: number): Listed => ({
    placed,
    title: hostTitle(placed),
    field: `hosts.${index}`,
    ssh: new SshHost(placed.address, { configFile: answers.variables.SSH_CONFIG }),
    isChecked: only?.includes(placed.address) ?? true,
    isSpare: !wanted.has(placed.address) && !(owner && only),
  });
  const hosts = placedHosts(answers).slice(0, MAX_HOSTS).map(listed);
  const limited = AbortSignal.any([limitSignal(LIMIT_MS, 'the hosts to be checked'), ...(signal ? [signal] : [])]);
  try {
    const results = await judge(await visitAll(hosts, owner, limited), answers, owner, limited);
    signal?.throwIfAborted();
    return results;
  } finally {
    await Promise.all(hosts.map(({ ssh }) => ssh.close()));
  }
}
