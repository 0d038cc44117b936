import type { ReactNode } from 'react';
import type { ModelRef } from '../../../shared/models/views.ts';
import { Command } from '../../ui/Command.tsx';
import styles from '../../wizard/ReviewStep.module.css';
import { commandFor, MASK, type ReviewedRequest } from '../command.ts';
import { Help } from '../../forms/Section.tsx';

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={styles.summary}>
      {Object.entries(facts)
        .filter(([, value]) => value !== undefined)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className={styles.section} aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function EquivalentCommand({ modelRef, request }: { modelRef: ModelRef; request: ReviewedRequest }): ReactNode {
  const command = commandFor(modelRef, request);
  const hasFile = 'resources' in request && Object.values(request.resources).some(({ username }) => username);
  return (
    <Part title="Equivalent command">
      <Command text={command} />
      {command.includes(MASK) && <Help>Secrets are masked. Put them in before you run it.</Help>}
      {hasFile && <Help>A private image is named by a YAML file with its registrypath, username and password.</Help>}
    </Part>
  );
}
