import { Check, Copy } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { VisuallyHidden } from 'react-aria-components';
import { attempt } from '../state/bridge.ts';
import { Button, type ButtonProps } from './Button.tsx';

interface Props extends Omit<ButtonProps, 'onPress' | 'icon'> {
  /** The text, or the cluster whose kubeconfig the main process copies without showing it to the page. */
  source: (() => string) | { kubeconfigOf: string };
}

export function CopyButton({ source, ...props }: Props): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  const copy = (): Promise<void> =>
    typeof source === 'function'
      ? attempt('clipboard.write', { text: source() }, () => setCopied(true))
      : attempt('kubeconfig.copy', { name: source.kubeconfigOf }, () => setCopied(true));

  return (
    <>
      <Button {...props} icon={copied ? Check : Copy} onPress={copy} />
      <VisuallyHidden aria-live="polite">{copied && 'Copied'}</VisuallyHidden>
    </>
  );
}
