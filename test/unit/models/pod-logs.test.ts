import { expect, test } from 'vitest';
import { workloadLevelOf } from '../../../electron/engine/models/views/pod-logs.ts';

test.each([
  ['GET /v1/notices?users=all&timeout=30s 30.001s 200 (http+unix)', 'debug'],
  ['GET /v1/checks 141.43µs 200 (http+unix)', 'debug'],
  ['GET /v1/checks 141.43µs 401 (http+unix)', 'info'],
  ['POST /v1/services 2.1ms 202 (http+unix)', 'info'],
])("Pebble's line %j is at the level %s", (text, level) => {
  expect(workloadLevelOf(`2026-01-02T03:04:05.678Z [pebble] ${text}`)).toBe(level);
});
