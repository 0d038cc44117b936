import { create } from 'zustand';
import type { Failure } from '../../shared/common/errors.ts';
import type { ClusterRequest } from '../../shared/common/ipc/clouds.ts';
import type { CallOutputs, Result } from '../../shared/common/ipc/contract.ts';
import type { Question } from '../../shared/common/platforms.ts';
import { call } from './bridge.ts';

export interface SecretsPrompt {
  name: string;
  questions: Question[];
  /** `undefined` gives up. */
  answer: (secrets: Record<string, string> | undefined) => void;
}

export const useSecretsPrompt = create<{ prompt?: SecretsPrompt }>(() => ({}));

/** Starts a run, asking for the secrets that are not stored. Gives `undefined` if the user does not give them. */
export async function requestRun(
  name: string,
  request: ClusterRequest,
  secrets?: Record<string, string>,
): Promise<Result<CallOutputs['cluster.run']> | undefined> {
  const result = await call('cluster.run', { name, request, secrets });
  if (result.ok || result.failure.code !== 'secrets-needed') return result;
  const questions = await questionsNamedBy(result.failure, name);
  if (questions.length === 0) return result;
  const typed = await new Promise<Record<string, string> | undefined>((answer) =>
    useSecretsPrompt.setState({ prompt: { name, questions, answer } }),
  );
  useSecretsPrompt.setState({ prompt: undefined });
  return typed && requestRun(name, request, { ...secrets, ...typed });
}

async function questionsNamedBy({ problems = [] }: Failure, name: string): Promise<Question[]> {
  const asked = await call('cluster.questions', { name, about: 'credentials' });
  const isNamed = ({ variable }: Question): boolean => problems.some(({ field }) => field === `variables.${variable}`);
  return asked.ok ? asked.value.filter(isNamed) : [];
}
