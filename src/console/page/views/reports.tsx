import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Drift, NamedTexts, Plan, Values } from '../../wire.ts';
import { Shown, useAnswer } from '../answers.tsx';
import { Facts, Filter, filtered, Paged, Table, type ViewProps } from '../parts.tsx';
import { Sections } from './sections.tsx';

export function PlanView(props: ViewProps): JSX.Element {
  return (
    <Report<Plan> question="plan" {...props}>
      {({ inputs, headlines, warnings, sections, summary }) => (
        <>
          <section class="inputs" aria-label="Inputs">
            <Facts facts={inputs} />
          </section>
          <h2>{summary}</h2>
          {headlines.map((headline) => (
            <p key={headline} class="errors">
              {headline}
            </p>
          ))}
          {warnings.map((warning) => (
            <p key={warning} class="warning">
              {warning}
            </p>
          ))}
          <Sections sections={sections} filter={props.place.filter} />
        </>
      )}
    </Report>
  );
}

export function DriftView(props: ViewProps): JSX.Element {
  return (
    <Report<Drift> question="drift" {...props}>
      {({ sections, summary }) => (
        <>
          <h2>{summary}</h2>
          <Sections sections={sections} filter={props.place.filter} />
        </>
      )}
    </Report>
  );
}

export function ValuesView(props: ViewProps): JSX.Element {
  const table = (title: string, values: NamedTexts): JSX.Element => (
    <Paged items={filtered(values, props.place.filter, (texts) => texts)} noun={`${title.toLowerCase()}s`}>
      {(rows) => <Table heading={[title, 'Value']} rows={rows} />}
    </Paged>
  );
  return (
    <Report<Values> question="values" {...props}>
      {({ outputs, parameters }) => (
        <div class="values">
          {table('Output', outputs)}
          {table('Parameter', parameters)}
        </div>
      )}
    </Report>
  );
}

/** An answer that costs requests to the cloud. It is renewed when a run begins or ends, and on request. */
function Report<T>({
  question,
  stack,
  place,
  children,
}: ViewProps & { question: string; children(data: T): ComponentChildren }): JSX.Element {
  const [renewals, setRenewals] = useState(0);
  const answer = useAnswer<T>(question, { stack: stack.name }, { version: `${stack.version} ${renewals}` });
  const isOutdated = answer.isStale || stack.isBusy;
  return (
    <>
      <div class="tools">
        <Filter place={place} />
        <button id="refresh" type="button" onClick={() => setRenewals(renewals + 1)}>
          Refresh
        </button>
        <span class="quiet" role="status">
          {stack.isBusy ? 'A run is under way. This is renewed when it ends.' : answer.isStale && 'Renewing…'}
        </span>
      </div>
      <div class={isOutdated ? 'outdated' : ''}>
        <Shown answer={answer}>{children}</Shown>
      </div>
    </>
  );
}
