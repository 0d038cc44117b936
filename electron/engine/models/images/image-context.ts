import type { StepContext } from '../../runs/run.ts';

export type ImageContext = Pick<StepContext, 'signal' | 'waitingFor' | 'note'>;
