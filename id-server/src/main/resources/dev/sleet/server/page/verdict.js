// The top of the page: whether all is well, and this server's own figures.

import { adviceList } from './advice.js';
import { byId, element, marked, show, status, tag } from './dom.js';
import { NOTHING, duration, roughCount, sentence, signedDuration } from './words.js';

const CAUSES = {
  NONE: 'IDs come from memory',
  CLOCK_ROLLBACK: 'the clock went back',
  CLOCK_DISTRUSTED: 'the clock is not trusted',
  LEASE_ENDING: 'the lease is not being renewed',
  NO_LEASE: 'no worker ID is leased',
  CLAIMS_HELD: 'worker IDs are on hold',
  CLOSED: 'the generator is closed',
  SEGMENTS_ONLY: 'built to take no lease',
};

export function showVerdict(verdict, advice) {
  document.title = `${verdict.headline} · Sleet`;
  byId('verdict').dataset.level = verdict.level;
  show('headline', verdict.headline);
  show('summary', verdict.summary);
  const isFirstOfItsCode = (finding) => verdict.findings.find(({ code }) => code === finding.code) === finding;
  show('findings', verdict.findings.map((finding) =>
    element('li', {},
      element('h3', {}, status('', finding.level), finding.text, finding.code && tag(finding.code)),
      finding.detail && element('p', { class: 'detail' }, withCode(finding.detail)),
      isFirstOfItsCode(finding) && adviceList(advice[finding.code]))));
}

const withCode = (text) => text.split('`').map((piece, place) => (place % 2 === 0 ? piece : element('code', {}, piece)));

export function showFigures(server, database) {
  const isFallback = server.cause !== 'NONE' && server.cause !== 'SEGMENTS_ONLY';
  const hasLease = server.worker != null;
  show('figures',
    figure('Mode', marked(sentence(server.mode), isFallback && 'warning'), CAUSES[server.cause] ?? sentence(server.cause)),
    figure('Worker ID', hasLease ? String(server.worker) : NOTHING, `up for ${duration(server.uptimeMillis)}`),
    figure('Lease left', hasLease ? duration(server.leaseLeftMillis) : NOTHING, `${roughCount(server.reserveLeft)} in reserve`),
    figure('Clock skew', marked(signedDuration(server.skewMillis), server.skewed && 'warning'),
      database.failing ? 'when last measured' : 'against the database'),
    figure('Database',
      marked(database.failing ? 'Failing' : 'Answering', database.failing && 'warning'),
      databaseNote(database)));
}

function databaseNote({ failing, grants, grantMillis }) {
  if (failing) return 'see the top of the page';
  return grants > 0 ? `${duration(grantMillis / grants)} for a segment` : 'no segment needed yet';
}

function figure(name, value, note) {
  return element('div', {},
    element('dt', {}, name),
    element('dd', { class: 'value' }, value),
    element('dd', { class: 'quiet' }, note));
}
