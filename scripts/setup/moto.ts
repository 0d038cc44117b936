// The AWS emulator that the tests run against. Its `server` extra is left out: that brings every service's libraries.
import { findPythonTool, type PythonTool } from './python-tools.ts';

export const MOTO: PythonTool = {
  name: 'moto',
  version: '5.2.7',
  more: ['flask~=3.1', 'flask-cors~=6.0', 'PyYAML~=6.0'],
  tests: 'AWS',
};

export function findMoto(): ReturnType<typeof findPythonTool> {
  return findPythonTool(MOTO);
}
