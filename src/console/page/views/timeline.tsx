import type { ComponentChildren, JSX } from 'preact';
import type { Run, Timeline } from '../../wire.ts';
import { following, Shown, useAnswer } from '../answers.tsx';
import { Filter, filtered, localTime, Paged, Table, type ViewProps } from '../parts.tsx';
import { amendPlace, linkTo, linkToResource, type Place } from '../place.ts';
import { statusWords } from '../status.tsx';

type Work = Timeline['bars'][number];

export function TimelineView({ stack, place }: ViewProps): JSX.Element {
  const answer = useAnswer<Timeline>(
    'timeline',
    { stack: stack.name, run: place.run ?? '' },
    following(stack),
  );
  const { data: runs = [] } = useAnswer<Run[]>('runs', { stack: stack.name }, following(stack));
  const showRun = (run: string): void => location.assign(linkTo({ ...place, run }));
  return (
    <div class="timeline">
      <div class="tools">
        <Filter place={place} />
        <select
          id="run"
          aria-label="Run"
          value={place.run ?? answer.data?.run}
          onChange={(event) => showRun(event.currentTarget.value)}
        >
          {runs.map((one) => (
            <option key={one.run} value={one.run}>
              Run {one.run}: {statusWords(one)}, {localTime(one.startedAt)}, by {one.by}
            </option>
          ))}
        </select>
        <label>
          <input
            id="critical"
            type="checkbox"
            checked={Boolean(place.critical)}
            onChange={(event) => amendPlace({ critical: event.currentTarget.checked ? 'only' : '' })}
          />{' '}
          Only the critical path
        </label>
      </div>
      <Shown answer={answer}>
        {(timeline) => <Bars stack={stack.name} timeline={timeline} place={place} />}
      </Shown>
    </div>
  );
}

function Bars({ stack, timeline, place }: { stack: string; timeline: Timeline; place: Place }): JSX.Element {
  const { bars, isRunning } = timeline;
  const total = bars.reduce((latest, { end }) => Math.max(latest, end), 0.001);
  const outcomes = {
    complete: '',
    failed: 'failed',
    interrupted: 'stopped',
    unfinished: isRunning ? 'under way' : 'unfinished',
  };
  const wordsOf = ({ action, hook, outcome }: Work): string =>
    `${hook ? `${hook} hook` : action.toLowerCase()} ${outcomes[outcome]}`.trim();
  const found = filtered(bars, place.filter, (work) => [work.address, wordsOf(work)]).filter(
    ({ isCritical }) => isCritical || !place.critical,
  );
  const rowOf = (work: Work): ComponentChildren[] => [
    <a key="resource" href={linkToResource(stack, work.address)}>
      {work.address}
    </a>,
    wordsOf(work),
    `${work.outcome === 'unfinished' ? '≥ ' : ''}${(work.end - work.start).toFixed(1)} s`,
    <Bar key="bar" work={work} total={total} />,
  ];
  const legend = bars.some(({ isCritical }) => isCritical)
    ? 'The critical path is striped.'
    : 'This run kept no dependencies, so it has no critical path.';
  const heading = ['Resource', 'Action', 'Took', `0 to ${total.toFixed(1)} s. ${legend}`];
  return (
    <Paged items={found} noun="steps">
      {(shown) => <Table heading={heading} rows={shown.map(rowOf)} />}
    </Paged>
  );
}

function Bar({
  work: { start, end, outcome, isCritical },
  total,
}: {
  work: Work;
  total: number;
}): JSX.Element {
  const share = (seconds: number): string => `${(100 * seconds) / total}%`;
  return (
    <div
      role="img"
      aria-label={`From ${start.toFixed(1)} s${isCritical ? ', on the critical path' : ''}`}
      class={`bar ${outcome} ${isCritical ? 'critical' : ''}`}
      style={{ marginLeft: share(start), width: share(end - start) }}
    />
  );
}
