import { Component, type ReactNode } from 'react';
import { toFailure, type Failure } from '../../shared/common/errors.ts';
import { Button } from '../ui/Button.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';

interface State {
  failure?: Failure;
}

export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { failure: toFailure(error) };
  }

  override render(): ReactNode {
    return this.state.failure ? <Broken failure={this.state.failure} /> : this.props.children;
  }
}

export function Broken({ failure }: { failure: Failure }): ReactNode {
  return (
    <Page title="Something went wrong" subtitle="Your clusters and any work under way are not affected.">
      <FailureNotice title="Slipway cannot show this screen" failure={failure} />
      <div>
        <Button onPress={() => location.reload()}>Reload</Button>
      </div>
    </Page>
  );
}
