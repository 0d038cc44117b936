import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Disclosure as AriaDisclosure, DisclosurePanel, type DisclosureProps } from 'react-aria-components/Disclosure';
import { Button } from 'react-aria-components/Button';
import styles from './Disclosure.module.css';

interface Props extends Pick<DisclosureProps, 'isExpanded' | 'onExpandedChange'> {
  label: string;
  size?: 'small';
  children: ReactNode;
}

export function Disclosure({ label, size, children, ...props }: Props): ReactNode {
  return (
    <AriaDisclosure {...props}>
      <Button slot="trigger" className={styles.trigger} data-size={size}>
        <ChevronRight aria-hidden />
        {label}
      </Button>
      <DisclosurePanel>{children}</DisclosurePanel>
    </AriaDisclosure>
  );
}
