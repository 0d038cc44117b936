import { randomUUID } from 'node:crypto';
import { InputError } from '../../../shared/common/errors.ts';
import { HELD_PREFIX, isHeld } from '../../../shared/common/held-secret.ts';
import { mapValues } from '../../../shared/common/maps.ts';
import type { Question } from '../../../shared/common/platforms.ts';

type Variables = Record<string, string>;

/** The wizard's secrets, in memory. The page gets a ticket for each, which is good only for that same secret question. */
export class HeldSecrets {
  readonly #held = new Map<string, { variable: string; value: string }>();

  /** Anything that is not a plain question's answer counts as secret. */
  hide(variables: Variables, questions: Question[]): Variables {
    return mapValues(variables, (value, variable) =>
      isPlain(variable, questions) || isHeld(value) || value === '' ? value : this.#ticketFor(variable, value),
    );
  }

  reveal(variables: Variables, questions: Question[]): Variables {
    return mapValues(variables, (value, variable) => {
      if (!isHeld(value)) return value;
      const held = this.#held.get(value);
      if (held?.variable === variable && !isPlain(variable, questions)) return held.value;
      throw new InputError('not-held', `Slipway does not hold a secret for ${variable}.`, {
        remedy: 'Enter it again.',
      });
    });
  }

  #ticketFor(variable: string, value: string): string {
    const [known] = [...this.#held].find(([, held]) => held.variable === variable && held.value === value) ?? [];
    const ticket = known ?? HELD_PREFIX + randomUUID();
    this.#held.set(ticket, { variable, value });
    return ticket;
  }
}

function isPlain(variable: string, questions: Question[]): boolean {
  return questions.some((question) => question.variable === variable && !question.secret);
}
