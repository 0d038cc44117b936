import { useEffect, type ReactNode } from 'react';
import type { SecretStorage } from '../../shared/common/answers.ts';
import { Choices, TextChoice } from '../fields/Choices.tsx';
import { useQuery } from '../state/use-query.ts';
import { Notice } from '../ui/Notice.tsx';

export const STORAGE_WORDING: Record<SecretStorage, { title: string; detail: string }> = {
  keychain: { title: 'In the keychain', detail: 'The operating system keeps them locked with your login.' },
  file: { title: 'In an owner-only file', detail: 'Not encrypted: any program that runs as you can read it.' },
  ask: { title: 'Ask each time', detail: 'Slipway asks again to scale, upgrade or delete.' },
};

interface Props {
  /** Absent until it is known whether there is a keychain. */
  value: SecretStorage | undefined;
  onChange: (storage: SecretStorage) => void;
}

/** Where a cluster's secrets are kept between runs. */
export function StorageChoice({ value, onChange }: Props): ReactNode {
  const { result } = useQuery('secrets.status', undefined);
  const status = result && (result.ok ? result.value : { keychain: false, detail: result.failure.message });
  const offered: SecretStorage[] = status?.keychain ? ['keychain', 'ask'] : ['file', 'ask'];
  const fallback = status && !offered.some((one) => one === value) ? offered[0] : undefined;
  useEffect(() => fallback && onChange(fallback), [fallback, onChange]);
  if (!status) return null;

  return (
    <>
      {!status.keychain && <Notice tone="info" title={status.detail} />}
      <Choices
        label="Where secrets are kept"
        hideLabel
        value={value ?? ''}
        onChange={(chosen) => onChange(offered.find((one) => one === chosen) ?? 'ask')}
      >
        {offered.map((storage) => (
          <TextChoice key={storage} value={storage} {...STORAGE_WORDING[storage]} />
        ))}
      </Choices>
    </>
  );
}
