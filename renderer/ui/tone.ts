/** `busy` spins, so it is only for work that is under way and will end. */
export type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'info' | 'idle';

export interface Appearance {
  tone: Tone;
  label: string;
}
