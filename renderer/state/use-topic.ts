import { useEffect, useState } from 'react';
import type { TopicInput, TopicName, TopicValues } from '../../shared/common/ipc/contract.ts';
import { subscribe } from './bridge.ts';

/** A topic's latest value, or `undefined` until the first arrives. */
export function useTopic<Name extends TopicName>(name: Name, input: TopicInput<Name>): TopicValues[Name] | undefined {
  const key = JSON.stringify({ input });
  const [latest, setLatest] = useState<{ key: string; value: TopicValues[Name] }>();
  useEffect(() => {
    const watched = JSON.parse(key) as { input: TopicInput<Name> };
    return subscribe(name, watched.input, (value) => setLatest({ key, value }));
  }, [name, key]);
  return latest?.key === key ? latest.value : undefined;
}
