// Starts the page, asks for a token if the server wants one, and keeps the page up to date.

import { BASE, forgetToken, get, hasToken, repeat, setToken } from './api.js';
import { startDecoder } from './decoder.js';
import { byId, element, marked, show, status } from './dom.js';
import { showFleet, showGuard } from './fleet.js';
import { loadKeys, startKeys } from './keys.js';
import { showTimeline } from './timeline.js';
import { showFigures, showVerdict } from './verdict.js';
import { ago } from './words.js';

const REFRESH_MILLIS = 1_000;
const KEYS_REFRESH_MILLIS = 3_000;

/** What a header can carry. */
const TOKEN = /^[!-~]+$/;

/** The latest report, and when it came. */
let last = null;
let latestRequest = 0;

/** The style sheet goes by this: starting, locked, live or out-of-touch. */
const state = document.body.dataset;

async function refresh() {
  const request = ++latestRequest;
  const { report, error } = await get('v1/status').then((report) => ({ report }), (error) => ({ error }));
  if (request !== latestRequest) return;
  if (report) {
    showLive(report);
  } else if (error.status === 401 || error.status === 403) {
    askForToken(error);
  } else {
    showOutOfTouch(error);
  }
}

function showLive(report) {
  last = { report, at: Date.now() };
  state.page = 'live';
  state.leafAlloc = report.server.leafAlloc;
  show('pulse', status('Live', 'ok'));
  show('identity', `namespace ${report.server.namespace}`);
  show('notice', report.server.notice);
  showVerdict(report.verdict, report.advice);
  showFigures(report.server, report.database);
  showDetails(report, 0);
  showRequests();
  // A link cannot send the token.
  byId('open-links').hidden = hasToken();
}

function showOutOfTouch(error) {
  const silentMillis = last && Date.now() - last.at;
  state.page = last ? 'out-of-touch' : 'starting';
  show('pulse', status('Retrying', 'critical'));
  showVerdict({
    level: 'critical',
    headline: error.status ? 'This server’s status cannot be read' : 'This server cannot be reached',
    summary: error.message + (error.status ? '' : ' Check that it runs.')
      + (last ? ` It sent the figures below ${ago(silentMillis)}.` : ''),
    findings: [],
  }, {});
  if (last) showDetails(last.report, silentMillis);
}

/** silentMillis is how long ago the report came. The ages in it go on counting. */
function showDetails(report, silentMillis) {
  const reading = report.fleet && {
    ageMillis: report.fleet.ageMillis + silentMillis,
    isOld: report.database.error != null || state.page !== 'live',
  };
  showTimeline(report, silentMillis);
  showGuard(report.guard, reading);
  showFleet(report.fleet, report.server, reading);
}

function showRequests() {
  const curl = hasToken() ? 'curl -X POST -H "Authorization: Bearer $SLEET_TOKEN"' : 'curl -X POST';
  const request = (title, path) => [element('dt', {}, title), element('dd', {}, element('code', {}, `${curl} ${BASE}${path}`))];
  show('requests', request('A snowflake ID', 'v1/ids'), request('The next value of the key “order”', 'v1/keys/order/ids'));
}

function askForToken(error) {
  const refusal = error.status === 403 ? error.message : hasToken() && 'The server refused that token. Check it, and try again.';
  forgetToken();
  last = null;
  state.page = 'locked';
  show('pulse');
  showVerdict({
    level: 'none',
    headline: 'This server needs a token',
    summary: 'Give one that has the right to read. It is kept until you close this tab.',
    findings: [],
  }, {});
  show('refusal', refusal && marked(refusal, 'critical'));
  byId('token').focus();
}

byId('unlock').addEventListener('submit', (event) => {
  event.preventDefault();
  const token = byId('token').value.trim().replace(/^bearer\s+/i, '');
  if (!TOKEN.test(token)) {
    show('refusal', marked('That is not a token. A token is ASCII, with no spaces.', 'critical'));
    return;
  }
  byId('token').value = '';
  show('refusal');
  setToken(token);
  refresh();
  loadKeys();
});

startKeys();
startDecoder();
repeat(REFRESH_MILLIS, () => state.page === 'locked' || refresh());
repeat(KEYS_REFRESH_MILLIS, () => state.page === 'locked' || loadKeys());
