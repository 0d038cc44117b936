import { useEffect, useEffectEvent, useState } from 'react';

/** Takes a drop anywhere in the window. The path is empty unless it was one file or folder. True while one hovers. */
export function useFileDrop(onDrop: (path: string) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const dropped = useEffectEvent(onDrop);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      window.addEventListener(type, handle, { signal: listening.signal });
    listen('dragover', (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setIsOver(true);
    });
    listen('dragleave', ({ relatedTarget }) => relatedTarget ?? setIsOver(false));
    listen('drop', (event) => {
      event.preventDefault();
      setIsOver(false);
      const [file, another] = event.dataTransfer?.files ?? [];
      dropped(file && !another ? window.slipway.drop(file) : '');
    });
    return () => listening.abort();
  }, []);
  return isOver;
}
