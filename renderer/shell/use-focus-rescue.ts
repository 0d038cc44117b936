import { useEffect } from 'react';

/**
 * Live state removes buttons: Cancel when a run ends, a row when its cluster goes. If one had the focus, the focus
 * moves to the button marked `data-next-action`, or else to the heading, and not back to the start of the window.
 */
export function useFocusRescue(): void {
  useEffect(() => {
    let focused: Element | null = null;
    const remember = (): void => {
      focused = document.activeElement;
    };
    const observer = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = null;
      // After a frame, so that a closing dialog or a new screen has had its own turn.
      requestAnimationFrame(() => {
        if (document.activeElement !== document.body) return;
        const target = document.querySelector('main [data-next-action]') ?? document.querySelector('main h1');
        if (target instanceof HTMLElement) target.focus({ preventScroll: true });
      });
    });
    document.addEventListener('focusin', remember);
    observer.observe(document.body, { childList: true, subtree: true });
    return () => {
      document.removeEventListener('focusin', remember);
      observer.disconnect();
    };
  }, []);
}
