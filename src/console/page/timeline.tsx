import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Timeline } from '../wire.ts';
import { LIVE_MILLISECONDS, Shown, useAnswer } from './answers.tsx';
import { localTime, Table } from './parts.tsx';
import { linkTo, type ViewProps } from './place.ts';

export function TimelineView({ stack, place }: ViewProps): JSX.Element {
  const [onlyCritical, setOnlyCritical] = useState(false);
  const showRun = (run: string): void => location.assign(linkTo({ ...place, run }));
  return (
    <Shown answer={useAnswer<Timeline>('timeline', { stack, run: place.run ?? '' }, LIVE_MILLISECONDS)}>
      {({ runs, run, bars }) => {
        const total = bars.reduce((latest, { end }) => Math.max(latest, end), 0.001);
        const rows = bars
          .filter(({ isCritical }) => isCritical || !onlyCritical)
          .map((bar) => [
            bar.address,
            bar.action.toLowerCase(),
            `${(bar.end - bar.start).toFixed(1)} s`,
            <Bar key="bar" bar={bar} total={total} />,
          ]);
        return (
          <div class="timeline">
            <div class="tools">
              <select aria-label="Run" value={run} onChange={(event) => showRun(event.currentTarget.value)}>
                {runs.toReversed().map((one) => (
                  <option key={one.run} value={one.run}>
                    Run {one.run}: {one.status}, {localTime(one.startedAt)}, by {one.user}
                  </option>
                ))}
              </select>
              <label>
                <input
                  type="checkbox"
                  checked={onlyCritical}
                  onChange={() => setOnlyCritical(!onlyCritical)}
                />{' '}
                Only the critical path
              </label>
            </div>
            <Table
              heading={[
                'Resource',
                'Action',
                'Took',
                `0 to ${total.toFixed(1)} s. The critical path is striped.`,
              ]}
              rows={rows}
            />
          </div>
        );
      }}
    </Shown>
  );
}

function Bar({
  bar: { start, end, isCritical },
  total,
}: {
  bar: Timeline['bars'][number];
  total: number;
}): JSX.Element {
  const share = (seconds: number): string => `${(100 * seconds) / total}%`;
  return (
    <div
      role="img"
      aria-label={`From ${start.toFixed(1)} s${isCritical ? ', on the critical path' : ''}`}
      class={isCritical ? 'bar critical' : 'bar'}
      style={{ marginLeft: share(start), width: share(end - start) }}
    />
  );
}
