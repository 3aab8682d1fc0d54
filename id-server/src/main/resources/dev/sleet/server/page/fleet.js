// What the database knows: the leases of the whole fleet, and the failover guard.

import { element, empty, facts, marked, quiet, show, status, table, tag } from './dom.js';
import { NOTABLE_SKEW_MILLIS } from './verdict.js';
import { ago, count, duration, sentence, signedDuration } from './words.js';

/** Three renewals missed, at the default pace. The holder has most likely crashed. */
const SILENT_MILLIS = 35_000;

/** A reading is renewed every few seconds, so an older one is worth pointing out. */
const STALE_MILLIS = 6_000;

const NOT_READ = 'The database has not answered yet.';

const GUARD_STATES = {
  ACTIVE: ['On', 'ok', 'It keeps IDs unique through a failover that loses the latest commits.'],
  SWITCHED_OFF: ['Off', 'none', 'It is switched off, which is safe only if the database never loses a commit.'],
  SUSPENDED: ['Suspended', 'critical', 'The database’s server keeps changing, so the guard has stopped fencing.'],
  UNAVAILABLE: ['Not running', 'warning', 'It needs migration V2, and the privileges on its tables.'],
};

const firstNames = (names) => names.slice(0, 10).join(', ') + (names.length > 10 ? ' and more' : '');
const isSkewed = (worker) => Math.abs(worker.skewMillis) > NOTABLE_SKEW_MILLIS;
const isSilent = (worker) => worker.sinceRenewalMillis > SILENT_MILLIS;

export function showFleet({ fleet, server, database }) {
  const isStale = fleet != null && (database.error != null || fleet.ageMillis > STALE_MILLIS);
  show('fleet-note', isStale && marked(`As last read, ${ago(fleet.ageMillis)}`, 'warning'));
  show('fleet', fleet == null ? empty(NOT_READ) : fleet.namespaces.map((namespace) => leases(namespace, server)));
}

function leases(namespace, server) {
  const isThisServer = (worker) => namespace.name === server.namespace && worker.worker === server.worker;
  const rank = (worker) => (isThisServer(worker) ? 0 : isSkewed(worker) || isSilent(worker) ? 1 : 2);
  const rows = [...namespace.workers].sort((a, b) => rank(a) - rank(b) || a.worker - b.worker).map((worker) => [
    [worker.holder, isThisServer(worker) && tag('this server')],
    String(worker.worker),
    marked(signedDuration(worker.skewMillis), isSkewed(worker) && 'warning'),
    duration(worker.leaseLeftMillis),
    marked(ago(worker.sinceRenewalMillis), isSilent(worker) && 'warning'),
  ]);
  const caption = [
    quiet(`Namespace ${namespace.name}, layout ${namespace.layout}: `,
      `${count(namespace.workers.length)} of ${count(namespace.workerIds)} worker IDs leased`),
    namespace.holdLeftMillis != null && tag(`claims held for ${duration(namespace.holdLeftMillis)}`, 'warning'),
  ];
  const headings = rows.length > 0 ? ['Holder', 'Worker ID', 'Skew', 'Lease left', 'Renewed'] : [];
  return table(`Leases in ${namespace.name}`, caption, headings, rows);
}

export function showGuard(guard) {
  if (guard == null) {
    show('guard-state');
    show('guard', empty(NOT_READ));
    return;
  }
  const [name, level, meaning] = GUARD_STATES[guard.state] ?? [sentence(guard.state), 'none', ''];
  show('guard-state', status(name, level));
  show('guard', element('p', { class: 'quiet' }, meaning), guard.state !== 'UNAVAILABLE' && facts([
    guard.maxLostMillis != null && ['Covers a loss of', duration(guard.maxLostMillis)],
    ['Generation', count(guard.generation)],
    ['Last change', guard.lastChangeAgeMillis == null ? 'never' : ago(guard.lastChangeAgeMillis)],
    guard.fencePending && ['New server', marked('fenced at its first grant', 'warning')],
    ['Uncovered keys', guard.uncoveredKeys.length > 0 ? marked(firstNames(guard.uncoveredKeys), 'warning') : 'none'],
    ['Region', guard.regionCount > 1 ? `${guard.region} of ${guard.regionCount}` : 'none'],
  ]));
}
