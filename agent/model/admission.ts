// Stamps each object with the application whose service account wrote it.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import * as z from 'zod/mini';
import { parseJson } from '../../shared/common/json.ts';
import { CREATED_BY_LABEL, creatorLabels, MADE_BY_LABEL } from '../../shared/node/juju/labels.ts';
import { atMost, HttpError, sendJson } from './http.ts';
import type { ApplicationOf } from './rbac-mapper.ts';

/** A review holds an object twice, and the API server takes objects of up to 3 MiB. */
const MAX_REVIEW_BYTES = 8 * 1024 * 1024;
/** Objects of these kinds may have no metadata at all. */
const ACCESS_REVIEWS = new Set([
  'SelfSubjectAccessReview',
  'SelfSubjectRulesReview',
  'SubjectAccessReview',
  'LocalSubjectAccessReview',
]);

const Review = z.object({
  request: z.object({
    uid: z.string(),
    operation: z.optional(z.string()),
    kind: z.object({ group: z.optional(z.string()), kind: z.string() }),
    userInfo: z.object({ uid: z.optional(z.string()) }),
    object: z.nullish(
      z.object({ metadata: z.nullish(z.object({ labels: z.nullish(z.record(z.string(), z.string())) })) }),
    ),
  }),
});
type ReviewRequest = z.infer<typeof Review>['request'];

interface Stamper {
  modelUuid: string;
  applicationOf: ApplicationOf;
}

function patchFor(
  { kind, operation, userInfo, object }: ReviewRequest,
  { modelUuid, applicationOf }: Stamper,
): object[] {
  const application = applicationOf(userInfo.uid ?? '');
  const isAccessReview = kind.group === 'authorization.k8s.io' && ACCESS_REVIEWS.has(kind.kind);
  if (!application || isAccessReview || !object?.metadata) return [];
  const { labels } = object.metadata;
  const isCharmMade = operation === 'CREATE' && labels?.[MADE_BY_LABEL] === undefined;
  const stamps = { [CREATED_BY_LABEL]: application, ...(isCharmMade && creatorLabels(modelUuid, application)) };
  return [
    ...(labels ? [] : [{ op: 'add', path: '/metadata/labels', value: {} }]),
    ...Object.entries(stamps).map(([key, value]) => ({
      op: labels?.[key] === undefined ? 'add' : 'replace',
      path: `/metadata/labels/${key.replace('/', '~1')}`,
      value,
    })),
  ];
}

function admissionResponse(body: string, stamper: Stamper): object {
  const request = Review.safeParse(parseJson(body)).data?.request;
  if (!request) return { uid: '', allowed: false, status: { message: 'This is not an AdmissionReview.' } };
  const patch = patchFor(request, stamper);
  const change = patch.length > 0 && {
    patchType: 'JSONPatch',
    patch: Buffer.from(JSON.stringify(patch)).toString('base64'),
  };
  return { uid: request.uid, allowed: true, ...change };
}

export async function serveAdmission(
  request: IncomingMessage,
  response: ServerResponse,
  stamper: Stamper,
): Promise<void> {
  if (request.method !== 'POST') throw new HttpError(405, 'A review is sent with POST.');
  const body = await text(atMost(request, MAX_REVIEW_BYTES));
  if (body === '') throw new HttpError(400, 'The body is empty.');
  if (request.headers['content-type']?.split(';')[0]?.trim() !== 'application/json')
    throw new HttpError(415, 'A review is application/json.');
  sendJson(response, {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: admissionResponse(body, stamper),
  });
}
