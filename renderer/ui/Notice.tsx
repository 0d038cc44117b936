import { Fragment, type ReactNode } from 'react';
import type { Failure } from '../../shared/common/errors.ts';
import styles from './Notice.module.css';
import { Prose } from './Prose.tsx';
import { StatusIcon } from './Status.tsx';
import type { Tone } from './tone.ts';

interface Props {
  tone: Tone;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, actions, children }: Props): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <StatusIcon tone={tone} />
      <p className={styles.title}>{title}</p>
      {children && <div className={styles.text}>{children}</div>}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}

export function NoticeFacts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={styles.facts}>
      {Object.entries(facts).map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** A failure's step, cause, remedy and last lines. */
export function FailureNotice(props: { title: string; failure: Failure; actions?: ReactNode }): ReactNode {
  const { step, message, remedy, logTail } = props.failure;
  return (
    <Notice tone="bad" title={props.title} actions={props.actions}>
      <NoticeFacts
        facts={{
          ...(step && { Step: step }),
          Cause: <Prose text={message} />,
          Remedy: <Prose text={remedy} />,
          ...(logTail && {
            'Last lines': (
              <div className={styles.tail} tabIndex={0}>
                <pre>{logTail.join('\n')}</pre>
              </div>
            ),
          }),
        }}
      />
    </Notice>
  );
}
