// The scripts of a job: a unit of systemd's, so that neither a logout nor our death ends it.
import { CLAIM_FOLDER, NOT_OWNER } from './record.ts';
import { script, sh } from './script.ts';
import { HOST_PATH } from './session.ts';

/** `lost`: it started, and the host went down or it was killed before it could end. */
export const JOB_STATES = ['absent', 'running', 'succeeded', 'failed', 'lost'] as const;
export type JobState = (typeof JOB_STATES)[number];

/** The status with which `followJob` ends for a lost job. */
export const JOB_LOST = 93;

/** `mkdir` succeeds once, so no job runs twice. Its script may hold secrets, and goes as soon as it is open. */
const RUNNER = sh`
exec >>log 2>&1 8<script
mkdir started || exit
rm script
(cd /; exec sh -eu /dev/fd/8)
echo $? >status.new
mv status.new status`;

function jobFunctions(name: string): string {
  if (!/^[\w.-]{1,200}$/.test(name) || name.startsWith('.')) throw new Error(`${name} cannot name a job.`);
  return sh`
job=${CLAIM_FOLDER}/jobs/${name} unit=slipway-job-${name}.service
job_state() {
  if systemctl -q is-active "$unit" && [ ! -e "$job/status" ]; then echo running
  elif [ -e "$job/status" ]; then [ "$(cat "$job/status")" = 0 ] && echo succeeded || echo failed
  elif [ -e "$job/started" ]; then echo lost
  else echo absent; fi
}`;
}

export function jobStateScript(name: string): string {
  return script(jobFunctions(name), 'job_state');
}

export function forgetJobScript(name: string): string {
  return script(
    jobFunctions(name),
    sh`
systemctl kill -s KILL "$unit" 2>/dev/null || true
systemctl stop "$unit" 2>/dev/null || true
rm -rf "$job"`,
  );
}

/** Starts the job unless it has been, prints its log but for the lines `seen`, and ends as the job does. */
export function followJobScript(name: string, body: string, seen: number): string {
  return script(
    jobFunctions(name),
    sh`
[ -d ${CLAIM_FOLDER} ] || exit ${NOT_OWNER}
mkdir -p "$job"
exec 9<"$job"; flock 9
if [ "$(job_state)" = absent ]; then
  printf '%s\n' ${body} >"$job/script"
  printf '%s\n' ${RUNNER} >"$job/runner"
  : >"$job/log"
  systemd-run -q --collect --unit "$unit" -p KillMode=process -p WorkingDirectory="$job" \
    -E PATH=${HOST_PATH} -E HOME=/root /bin/sh runner
fi
exec 9<&-
pid=$(systemctl show -p MainPID --value "$unit")
if [ "$pid" = 0 ]; then cat "$job/log"; else tail -n +1 -f -s 0.1 --pid "$pid" "$job/log"; fi |
  grep -a --line-buffered '[^[:space:]]' | sed -u ${seen > 0 ? `1,${seen}d` : ''}
[ -e "$job/status" ] || exit ${JOB_LOST}
exit "$(cat "$job/status")"`,
  );
}
