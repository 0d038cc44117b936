import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt, showSaved } from '../state/bridge.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';

export function KubeconfigButtons({ name, size }: { name: string; size?: 'small' }): ReactNode {
  const save = (): Promise<void> => attempt('kubeconfig.save', { name }, showSaved('Kubeconfig saved'));
  return (
    <>
      <CopyButton size={size} source={{ kubeconfigOf: name }}>
        Copy kubeconfig
      </CopyButton>
      <Button size={size} icon={Download} onPress={save}>
        Save kubeconfig
      </Button>
    </>
  );
}
