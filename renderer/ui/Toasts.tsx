import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Text } from 'react-aria-components/Text';
import {
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastRegion as ToastRegion,
} from 'react-aria-components/Toast';
import { toasts } from '../state/toasts.ts';
import { Button } from './Button.tsx';
import { Prose } from './Prose.tsx';
import { StatusIcon } from './Status.tsx';
import styles from './Toasts.module.css';

export function Toasts(): ReactNode {
  return (
    <ToastRegion queue={toasts} className={styles.region}>
      {({ toast }) => {
        const { tone, title, detail, action } = toast.content;
        return (
          <Toast toast={toast} className={styles.toast}>
            <StatusIcon tone={tone} />
            <ToastContent className={styles.content}>
              <Text slot="title">{title}</Text>
              {detail && (
                <Text slot="description">
                  <Prose text={detail} />
                </Text>
              )}
            </ToastContent>
            {action && (
              <Button
                size="small"
                onPress={() => {
                  toasts.close(toast.key);
                  action.run();
                }}
              >
                {action.label}
              </Button>
            )}
            <Button slot="close" variant="quiet" size="small" icon={X} aria-label="Dismiss" />
          </Toast>
        );
      }}
    </ToastRegion>
  );
}
