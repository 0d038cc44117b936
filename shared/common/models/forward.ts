// An application's port, forwarded to this machine.

export interface ForwardRequest {
  /** Default: of those that the application has opened, the likeliest to be a web page. */
  port?: number;
  /** On loopback. Default: any free one. */
  localPort?: number;
}

export interface ForwardView {
  application: string;
  port: number;
  /** Every TCP port that the application has. */
  ports: number[];
  localPort: number;
  /** `http://127.0.0.1:PORT/`. */
  url: string;
  /** The pod that new connections go to. Absent while none is running. */
  pod?: string;
  /** Why the last connection failed, until one works. */
  problem?: string;
}
