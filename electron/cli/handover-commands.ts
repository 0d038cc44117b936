import type { Command } from 'commander';
import type { Invocation } from './invocation.ts';

export function registerHandoverCommands(_cluster: Command, _call: () => Invocation): void {}
