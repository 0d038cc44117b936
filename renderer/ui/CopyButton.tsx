import { Check, Copy } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { VisuallyHidden } from 'react-aria-components/VisuallyHidden';
import { attempt } from '../state/bridge.ts';
import { Button, type ButtonProps } from './Button.tsx';

interface Props extends Omit<ButtonProps, 'onPress' | 'icon'> {
  /** The text, or what the main process copies without sending it to the page. */
  source: (() => string) | { kubeconfigOf: string } | { logView: string };
}

export function CopyButton({ source, ...props }: Props): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  function copy(): Promise<void> {
    const done = (): void => setCopied(true);
    if (typeof source === 'function') return attempt('clipboard.write', { text: source() }, done);
    if ('logView' in source) return attempt('logs.copy', { view: source.logView }, done);
    return attempt('kubeconfig.copy', { name: source.kubeconfigOf }, done);
  }

  return (
    <>
      <Button {...props} icon={copied ? Check : Copy} onPress={copy} />
      <VisuallyHidden aria-live="polite">{copied && 'Copied'}</VisuallyHidden>
    </>
  );
}
