// What the database knows: the leases of the whole fleet, and the failover guard.
// Each function takes the reading: {ageMillis, isOld}, or null if the database has never been read.

import { dim, element, empty, facts, marked, quiet, show, status, table, tag } from './dom.js';
import { ago, count, duration, sentence, signedDuration } from './words.js';

const NOT_READ = 'The database cannot be read, and has not been since this server started.';

const GUARD_STATES = {
  ACTIVE: ['On', 'ok', 'It keeps IDs unique through a failover that loses the latest commits.'],
  SWITCHED_OFF: ['Off', 'none', 'It is switched off, which is safe only if the database never loses a commit.'],
  PAUSED: ['Paused', 'warning', 'The server has restarted or changed. Nothing is granted while processes report what they hold.'],
  SUSPENDED: ['Granting nothing', 'critical', 'The database’s server keeps changing. The pause lasts until that stops.'],
  UNAVAILABLE: ['Cannot see', 'warning', 'No part of the server’s name can be read, so a failover would go unnoticed.'],
};

const firstNames = (names) => names.slice(0, 10).join(', ') + (names.length > 10 ? ' and more' : '');
const oldNote = (reading) => `It cannot be read. This is how it was ${ago(reading.ageMillis)}.`;

export function showFleet(fleet, server, reading) {
  show('fleet-note', reading && (reading.isOld
    ? marked(oldNote(reading), 'warning')
    : `The database’s time is ${fleet.databaseTime.slice(0, 19).replace('T', ' ')} UTC`));
  show('fleet', reading ? fleet.namespaces.map((namespace) => leases(namespace, server, reading)) : empty(NOT_READ));
  dim('fleet', reading?.isOld);
}

function leases(namespace, server, { ageMillis }) {
  const isThisServer = (worker) => namespace.name === server.namespace && worker.worker === server.worker;
  const rank = (worker) => (worker.skewed || worker.stoppedRenewing ? 0 : isThisServer(worker) ? 1 : 2);
  const left = (millis) => duration(Math.max(0, millis - ageMillis));
  const rows = [...namespace.workers].sort((a, b) => rank(a) - rank(b) || a.worker - b.worker).map((worker) => [
    [
      worker.holder,
      isThisServer(worker) && tag('this server'),
      worker.stoppedRenewing && tag('stopped renewing', 'warning'),
      worker.skewed && tag('clock is off', 'warning'),
    ],
    String(worker.worker),
    marked(signedDuration(worker.skewMillis), worker.skewed && 'warning'),
    left(worker.leaseLeftMillis),
    marked(ago(worker.sinceRenewalMillis + ageMillis), worker.stoppedRenewing && 'warning'),
  ]);
  const caption = [
    quiet(`Namespace ${namespace.name}, layout ${namespace.layout}: `,
      `${count(namespace.workers.length)} of ${count(namespace.workerIds)} worker IDs leased. `,
      lane(namespace.laneLeadMillis, ageMillis)),
    namespace.holdLeftMillis != null && tag(`new leases on hold for ${left(namespace.holdLeftMillis)}`, 'warning'),
  ];
  const headings = rows.length > 0 ? ['Holder', 'Worker ID', 'Skew', 'Lease left', 'Renewed'] : [];
  return table(`Leases in ${namespace.name}`, caption, headings, rows);
}

function lane(leadMillis, ageMillis) {
  if (leadMillis == null) return 'The lane has not been used.';
  const lead = leadMillis - ageMillis;
  return `The lane is ${duration(Math.abs(lead))} ${lead > 0 ? 'ahead of' : 'behind'} the database’s time.`;
}

export function showGuard(guard, reading) {
  dim('guard', reading?.isOld);
  if (reading == null) {
    show('guard-state', status('Unknown', 'none'));
    show('guard', empty(NOT_READ));
    return;
  }
  const [name, level, meaning] = GUARD_STATES[guard.state] ?? [sentence(guard.state), 'none', ''];
  show('guard-state', reading.isOld ? status('Unknown', 'none') : status(name, level));
  show('guard', element('p', { class: 'quiet' }, reading.isOld ? oldNote(reading) : meaning), facts([
    reading.isOld && ['State', name],
    ['Max lost time', duration(guard.maxLostMillis)],
    ['Generation', count(guard.generation)],
    ['Last fence', guard.lastChangeAgeMillis == null ? 'never' : ago(guard.lastChangeAgeMillis + reading.ageMillis)],
    guard.lostMillis != null && ['It allows for a loss of', duration(guard.lostMillis)],
    guard.fencePending && ['New server', marked('not fenced yet', 'warning')],
    ['Uncovered keys', guard.uncoveredKeys.length > 0 ? marked(firstNames(guard.uncoveredKeys), 'warning') : 'none'],
    ['Region', guard.regionCount > 1 ? `${guard.region} of ${guard.regionCount}` : 'none'],
  ]), guard.lastCause && element('p', { class: 'quiet' }, `The latest pause: ${guard.lastCause}`));
}
