import type { EventEmitter } from 'node:events';
import * as z from 'zod';
import { InputError, toFailure } from '../../shared/common/errors.ts';
import {
  callInputs,
  topicInputs,
  type CallInput,
  type CallName,
  type CallOutputs,
  type Result,
  type TopicInput,
  type TopicName,
  type TopicValues,
} from '../../shared/common/ipc/contract.ts';
import type { MenuCommand } from '../../shared/common/menu.ts';
import type { FileDialogs } from './file-dialogs.ts';
import type { Forwards } from './forwards.ts';
import type { LiveSettings } from './live-settings.ts';
import { Outbox } from './outbox.ts';
import type { OwnRuns } from './own-runs.ts';
import type { PickedFiles } from './picked-files.ts';

/** What the main process owns, and gives to the handlers. */
export interface Parts {
  runs: OwnRuns;
  dialogs: FileDialogs;
  picked: PickedFiles;
  settings: LiveSettings;
  forwards: Forwards;
  menu: EventEmitter<{ command: [MenuCommand] }>;
}

export type CallHandlers = {
  [Name in CallName]: (input: CallInput<Name>) => CallOutputs[Name] | Promise<CallOutputs[Name]>;
};

/** A handler that first loads its code gives a promise, whose failure reaches the page. */
export type TopicHandlers = {
  [Name in TopicName]: (
    input: TopicInput<Name>,
    emit: (value: TopicValues[Name]) => void,
    signal: AbortSignal,
  ) => void | Promise<void>;
};

export interface Subscription {
  acknowledge(): void;
  close(): void;
}

// The same tables, typed so that TypeScript can pair a name's schema with its handler.
const callSchemas = callInputs as { [Name in CallName]: z.ZodType<CallInput<Name>> };
const topicSchemas = topicInputs as { [Name in TopicName]: z.ZodType<TopicInput<Name>> };

/** Checks a call from the page against the contract and runs it. Never throws. */
export async function dispatchCall(handlers: CallHandlers, name: unknown, input: unknown): Promise<Result<unknown>> {
  try {
    return { ok: true, value: await runCall(handlers, known(callSchemas, name), input) };
  } catch (error) {
    return { ok: false, failure: toFailure(error) };
  }
}

/** Checks a subscription from the page against the contract and starts it. A refusal is delivered as a failure. */
export function openSubscription(
  handlers: TopicHandlers,
  name: unknown,
  input: unknown,
  deliver: (result: Result<unknown>) => void,
): Subscription | undefined {
  try {
    return watchTopic(handlers, known(topicSchemas, name), input, deliver);
  } catch (error) {
    deliver({ ok: false, failure: toFailure(error) });
    return undefined;
  }
}

async function runCall<Name extends CallName>(
  handlers: CallHandlers,
  name: Name,
  input: unknown,
): Promise<CallOutputs[Name]> {
  return handlers[name](parse(callSchemas[name], input));
}

function watchTopic<Name extends TopicName>(
  handlers: TopicHandlers,
  name: Name,
  input: unknown,
  deliver: (result: Result<TopicValues[Name]>) => void,
): Subscription {
  const closer = new AbortController();
  const outbox = new Outbox<TopicValues[Name]>((value) => {
    if (!closer.signal.aborted) deliver({ ok: true, value });
  });
  const started = handlers[name](parse(topicSchemas[name], input), (value) => outbox.push(value), closer.signal);
  Promise.resolve(started).catch(
    (error: unknown) => closer.signal.aborted || deliver({ ok: false, failure: toFailure(error) }),
  );
  return { acknowledge: () => outbox.acknowledge(), close: () => closer.abort() };
}

function known<Name extends string>(table: Record<Name, unknown>, name: unknown): Name {
  const isKnown = (candidate: unknown): candidate is Name =>
    typeof candidate === 'string' && Object.hasOwn(table, candidate);
  if (!isKnown(name)) throw badRequest('There is no such operation.');
  return name;
}

function parse<Input>(schema: z.ZodType<Input>, input: unknown): Input {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw badRequest(z.prettifyError(parsed.error));
  return parsed.data;
}

export function badRequest(reason: string): InputError {
  return new InputError('bad-request', `Slipway refused a request from its window. ${reason}`, {
    remedy: 'Check what you entered, or reload the window and try again.',
  });
}
