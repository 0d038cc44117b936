import type { Finding } from '../../../../shared/common/checks.ts';

export function pass(detail: string): Finding {
  return { status: 'pass', detail };
}

export function block(variable: string, detail: string, fix: string): Finding {
  return { status: 'block', detail, fix, field: `variables.${variable}` };
}

export function warn(variable: string, detail: string, fix: string): Finding {
  return { ...block(variable, detail, fix), status: 'warn' };
}
