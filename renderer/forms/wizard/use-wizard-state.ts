import { useEffect, useEffectEvent, useState } from 'react';
import { create } from 'zustand';
import { navigate, useRoute } from '../../state/route.ts';
import { offerUndo } from '../../state/toasts.ts';

/** What Undo hands back to the wizard of a route. */
const useUndone = create<{ route?: string; state?: unknown }>(() => ({}));

/**
 * A wizard's answers, which stay in memory because they may hold passwords. If `hasTyping` is true and the user leaves
 * the wizard without starting its run, a toast offers Undo.
 */
export function useWizardState<State>(
  initial: () => State,
  hasTyping: (state: State) => boolean,
): [State, (change: Partial<State>) => void] {
  const [route] = useState(() => useRoute.getState().route);
  const [state, setState] = useState(initial);
  const key = JSON.stringify(route);

  const undone = useUndone((all) => (all.route === key ? (all.state as State) : undefined));
  const [taken, setTaken] = useState<State>();
  if (undone && undone !== taken) {
    setTaken(undone);
    setState(undone);
  }
  useEffect(() => void (undone && useUndone.setState({}, true)), [undone]);

  const onLeft = useEffectEvent(() => {
    if (!hasTyping(state) || useRoute.getState().route.screen === 'model-run') return;
    offerUndo('Your answers are discarded', () => {
      useUndone.setState({ route: key, state });
      navigate(route);
    });
  });
  useEffect(() => () => onLeft(), []);

  return [state, (change) => setState((before) => ({ ...before, ...change }))];
}
