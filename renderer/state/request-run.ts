import { create } from 'zustand';
import type { Failure } from '../../shared/common/errors.ts';
import type { Result } from '../../shared/common/ipc/contract.ts';
import type { Question } from '../../shared/common/platforms.ts';
import type { OperationRequest } from '../../shared/common/requests.ts';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { call } from './bridge.ts';

/** A request about a cluster that exists. */
export type ClusterRequest = Extract<OperationRequest, { name: string }>;

export interface SecretsPrompt {
  name: string;
  questions: Question[];
  /** `undefined` gives up. */
  answer: (secrets: Record<string, string> | undefined) => void;
}

export const useSecretsPrompt = create<{ prompt?: SecretsPrompt }>(() => ({}));

/** Starts a run, asking for the secrets that are not stored. Gives `undefined` if the user does not give them. */
export async function requestRun(
  request: ClusterRequest,
  secrets?: Record<string, string>,
): Promise<Result<RunSnapshot> | undefined> {
  const { name } = request;
  const result = await call('run.start', { request, secrets });
  if (result.ok || result.failure.code !== 'secrets-needed') return result;
  const questions = await questionsNamedBy(result.failure, name);
  if (questions.length === 0) return result;
  const typed = await new Promise<Record<string, string> | undefined>((answer) =>
    useSecretsPrompt.setState({ prompt: { name, questions, answer } }),
  );
  useSecretsPrompt.setState({ prompt: undefined });
  return typed && requestRun(request, { ...secrets, ...typed });
}

async function questionsNamedBy({ problems = [] }: Failure, name: string): Promise<Question[]> {
  const asked = await call('cluster.questions', { name, about: 'credentials' });
  const isNamed = ({ variable }: Question): boolean => problems.some(({ field }) => field === `variables.${variable}`);
  return asked.ok ? asked.value.filter(isNamed) : [];
}
