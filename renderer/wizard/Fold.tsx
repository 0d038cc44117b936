import { useRef, useState, type ReactNode } from 'react';
import { Disclosure } from '../ui/Disclosure.tsx';

interface Props {
  label: string;
  isAnswered: boolean;
  hidesProblem: boolean;
  /** The form's. */
  refusals: number;
  children: ReactNode;
}

/** Fields that are folded away, unless they hold an answer or a problem for which Continue was refused. */
export function Fold({ label, isAnswered, hidesProblem, refusals, children }: Props): ReactNode {
  const content = useRef<HTMLDivElement>(null);
  const [isUnfolded, setIsUnfolded] = useState(isAnswered || (refusals > 0 && hidesProblem));
  const [seenRefusals, setSeenRefusals] = useState(refusals);
  // Set during the render, because a field can take the focus only once it is unfolded.
  if (refusals !== seenRefusals) {
    setSeenRefusals(refusals);
    if (hidesProblem) setIsUnfolded(true);
  }

  function toggle(unfolds: boolean): void {
    // Out of sight, such a field would stop Continue without a word.
    const holder = content.current?.querySelector<HTMLElement>('[data-holds-form]');
    if (holder && !unfolds) holder.focus();
    else setIsUnfolded(unfolds);
  }

  return (
    <Disclosure label={label} isExpanded={isUnfolded} onExpandedChange={toggle}>
      <div ref={content}>{children}</div>
    </Disclosure>
  );
}
