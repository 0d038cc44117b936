// The lines of a plan.
import type { PlannedResource } from '../../../../shared/common/answers.ts';

export function billed(what: string, count: number, detail: string): PlannedResource {
  return { what, count, detail, billed: true };
}

export function free(what: string, count: number, detail: string): PlannedResource {
  return { what, count, detail, billed: false };
}
