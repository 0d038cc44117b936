import type { Failure } from '../../shared/common/errors.ts';
import { JSON_TOPICS } from '../../shared/common/ipc/channels.ts';
import type {
  CallInput,
  CallName,
  CallOutputs,
  Result,
  TopicInput,
  TopicName,
  TopicValues,
} from '../../shared/common/ipc/contract.ts';
import { showToast } from './toasts.ts';

export function call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Result<CallOutputs[Name]>> {
  return window.slipway.call(name, input);
}

/** A call whose failure has no place of its own on the screen, and so becomes a toast. */
export async function attempt<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
  onSuccess?: (value: CallOutputs[Name]) => void,
): Promise<void> {
  const result = await call(name, input);
  if (result.ok) onSuccess?.(result.value);
  else showFailure(result.failure);
}

export function subscribe<Name extends TopicName>(
  name: Name,
  input: TopicInput<Name>,
  listener: (value: TopicValues[Name]) => void,
  onFailure: (failure: Failure) => void = showFailure,
): () => void {
  const decode = (value: unknown): TopicValues[Name] =>
    (JSON_TOPICS.has(name) ? JSON.parse(String(value)) : value) as TopicValues[Name];
  return window.slipway.subscribe(name, input, (result) =>
    result.ok ? listener(decode(result.value)) : onFailure(result.failure),
  );
}

export function showSaved(title: string): (path: string | undefined) => void {
  return (path) => {
    if (path !== undefined) showToast({ tone: 'good', title, detail: path });
  };
}

export function showFailure({ message, remedy }: Failure): void {
  showToast({ tone: 'bad', title: message, detail: remedy });
}
