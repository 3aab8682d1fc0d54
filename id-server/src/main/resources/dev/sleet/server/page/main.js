// Starts the page, and keeps it up to date.

import { get, repeat } from './api.js';
import { startDecoder } from './decoder.js';
import { show, status } from './dom.js';
import { showFleet, showGuard } from './fleet.js';
import { startKeys } from './keys.js';
import { showTimeline } from './timeline.js';
import { showFigures, showVerdict } from './verdict.js';

const REFRESH_MILLIS = 1_000;

async function refresh() {
  let report;
  try {
    report = await get('v1/status');
  } catch (error) {
    showOutOfTouch(error);
    return;
  }
  document.body.classList.remove('out-of-touch');
  show('pulse', status('Live', 'ok'));
  show('identity', `namespace ${report.server.namespace}`);
  showVerdict(report.verdict, report.advice);
  showFigures(report.server, report.database);
  showTimeline(report);
  showGuard(report.guard);
  showFleet(report);
}

function showOutOfTouch(error) {
  document.body.classList.add('out-of-touch');
  show('pulse', status('Retrying', 'critical'));
  showVerdict({
    level: 'critical',
    headline: 'This server cannot be reached',
    summary: `${error.message} Check that it runs. The figures below are the last that it sent.`,
    findings: [],
  }, {});
}

repeat(REFRESH_MILLIS, refresh);
startKeys();
startDecoder();
