import type { ReactNode } from 'react';
import { TextField } from '../../fields/TextField.tsx';
import type { Problems } from './values.ts';

export interface Credentials {
  username: string;
  password: string;
}

export function credentialProblems({ username, password }: Credentials): Problems {
  return {
    username: password && !username.trim() ? 'A password needs a user name.' : undefined,
    password: username.trim() && !password ? 'A user name needs a password.' : undefined,
  };
}

/** For a private registry. */
export function CredentialFields(props: {
  value: Credentials;
  showProblems: boolean;
  onChange: (change: Partial<Credentials>) => void;
}): ReactNode {
  const { value, showProblems, onChange } = props;
  const problems = showProblems ? credentialProblems(value) : {};
  return (
    <>
      <TextField
        label="User name"
        help="Only for a private registry."
        problem={problems.username}
        value={value.username}
        onChange={(username) => onChange({ username })}
      />
      <TextField
        label="Password or token"
        type="password"
        help="Kept in a Secret in the cluster, and not on this computer."
        problem={problems.password}
        value={value.password}
        onChange={(password) => onChange({ password })}
      />
    </>
  );
}
