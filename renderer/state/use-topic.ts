import { useEffect, useState } from 'react';
import type { TopicValues } from '../../shared/ipc.ts';
import { subscribe } from './bridge.ts';

/** The latest value of one of a cluster's topics, or `undefined` until the first arrives. */
export function useTopic<Topic extends 'lastRun' | 'workloads'>(
  topic: Topic,
  name: string,
): TopicValues[Topic] | undefined {
  const [latest, setLatest] = useState<{ name: string; value: TopicValues[Topic] }>();
  useEffect(
    () =>
      subscribe<'lastRun' | 'workloads'>(topic, { name }, (value) =>
        setLatest({ name, value: value as TopicValues[Topic] }),
      ),
    [topic, name],
  );
  return latest?.name === name ? latest.value : undefined;
}
