import { fail, type Value } from '../../document/index.ts';
import { environmentOf, filesOf, heatExportOf, type StackView, templateOf } from '../../operations/index.ts';
import { locateStack } from '../locate.ts';
import { type Reply, type Route, STACK, type UserCall, type UserRoute } from '../route.ts';
import { projectIdOf } from '../status.ts';

export const DOCUMENT_ROUTES: readonly Route[] = [
  document('template', "Show a stack's template", templateOf),
  document('environment', "Show a stack's environments, merged", environmentOf),
  document('files', 'Show the files that came with a stack', filesOf),
  document('export', 'Show all that adopting a stack needs', exportOf),
  {
    method: 'DELETE',
    path: `${STACK}/abandon`,
    summary: 'Export a stack and forget it, leaving its objects in the cloud',
    access: 'stacks:abandon',
    handle: abandon,
  },
];

function document(
  name: 'template' | 'environment' | 'files' | 'export',
  summary: string,
  read: (view: StackView, call: UserCall) => Promise<Value>,
): UserRoute {
  return {
    method: 'GET',
    path: `${STACK}/${name}`,
    summary,
    access: `stacks:${name}`,
    handle: async (call) => ({ body: await read((await locateStack(call)).view, call) }),
  };
}

function exportOf(view: StackView, call: UserCall): Promise<Value> {
  requireEnabled(call);
  return heatExportOf(view, projectIdOf(view.root));
}

async function abandon(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  requireEnabled(call);
  return { body: await call.service.intake.abandon(view) };
}

function requireEnabled({ service }: UserCall): void {
  if (!service.config.allowAbandon)
    fail('not-enabled', 'The operator has not enabled exporting and abandoning stacks.');
}
