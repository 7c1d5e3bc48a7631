import { compareText, fail } from '../../document/index.ts';
import { compilePattern } from '../../regex/index.ts';
import { allTypes, findType, whyUnavailable } from '../../resources/index.ts';
import { cfnSkeleton, hotSkeleton, type ShownType, typeSchema } from '../present/types.ts';
import { badRequest, flag } from '../request.ts';
import { PROJECT, type Reply, type Route, type UserCall } from '../route.ts';

const TYPES = `${PROJECT}/resource_types`;
const SUPPORT_STATUSES = ['UNKNOWN', 'SUPPORTED', 'DEPRECATED', 'UNSUPPORTED', 'HIDDEN'];

export const RESOURCE_TYPE_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: TYPES,
    summary: 'List the types that the caller can deploy',
    query: ['name', 'support_status', 'with_description'],
    access: 'stacks:list_resource_types',
    handle: listTypes,
  },
  {
    method: 'GET',
    path: `${TYPES}/:type`,
    summary: "Show a type's properties and attributes",
    query: ['with_description'],
    access: 'stacks:resource_schema',
    handle: async (call) => ({
      body: typeSchema(...(await namedType(call)), flag(call, 'with_description')),
    }),
  },
  {
    method: 'GET',
    path: `${TYPES}/:type/template`,
    summary: 'Give a template with one resource of a type',
    query: ['template_type'],
    access: 'stacks:generate_template',
    async handle(call) {
      const format = (call.query.get('template_type') ?? 'cfn').toLowerCase();
      if (format !== 'cfn' && format !== 'hot') badRequest('"template_type" must be cfn or hot.');
      return { body: (format === 'hot' ? hotSkeleton : cfnSkeleton)(...(await namedType(call))) };
    },
  },
];

async function listTypes(call: UserCall): Promise<Reply> {
  const { query, service } = call;
  const status = query.get('support_status');
  if (status !== null && !SUPPORT_STATUSES.includes(status))
    badRequest(`"support_status" must be one of ${SUPPORT_STATUSES.join(', ')}.`);
  if (query.has('version'))
    fail(
      'not-enabled',
      'Hearth does not know which release of Heat brought a type, so it cannot filter by "version".',
    );
  const pattern = compilePattern(query.get('name') ?? '');

  const builtIn = allTypes().flatMap((type) =>
    type.kind === 'described' ? [] : [[type.type, type] as const],
  );
  const listed = [
    ...new Map<string, ShownType>([...builtIn, ...(service.config.globalEnvironment?.types ?? [])]),
  ]
    .filter(
      ([, { support = 'supported' }]) =>
        support !== 'hidden' && (status ?? support).toLowerCase() === support,
    )
    .filter(([name]) => call.rights.mayUse(name) && pattern.match(name))
    .sort(([left], [right]) => compareText(left, right));
  const lacks = await Promise.all(listed.map(([name]) => whyNotHere(call, name)));
  const withDescription = flag(call, 'with_description');
  const shown = listed
    .filter((_, index) => !lacks[index])
    .map(([name, { doc }]) => (withDescription ? { resource_type: name, description: doc } : name));
  return { body: { resource_types: shown } };
}

/** A mapped name is not judged by the service of the built-in type that it hides. */
async function whyNotHere({ service, session }: UserCall, name: string): Promise<string | undefined> {
  return service.config.globalEnvironment?.types.has(name) ? undefined : whyUnavailable(session.cloud, name);
}

async function namedType(call: UserCall): Promise<[string, ShownType]> {
  const { type: name = '' } = call.params;
  call.rights.requireType(name);
  const mapped = call.service.config.globalEnvironment?.types.get(name);
  if (mapped) return [name, mapped];
  const type = findType(name) ?? fail('no-such-type', `There is no resource type "${name}".`);
  if (type.support === 'hidden') fail('not-enabled', `The type ${name} is hidden, so it is not described.`);
  if (type.kind === 'described')
    fail('not-deployable', `Hearth can validate the type ${name}, but not deploy it.`, {
      facts: { type: name },
    });
  const lack = await whyNotHere(call, name);
  if (lack) fail('not-deployable', `${name} cannot be deployed here. ${lack}`, { facts: { type: name } });
  return [name, type];
}
