/**
 * For SDKs that cannot be told to leave the metadata service alone, but can be told where it is.
 * Nothing can listen on port 0, so their look-up fails at once and never leaves this machine.
 */
export const NO_METADATA_HOST = '127.0.0.1:0';
