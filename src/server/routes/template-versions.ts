import { compareText, fail } from '../../document/index.ts';
import { DIALECTS, type Dialect, isRemoved } from '../../template/index.ts';
import { flag } from '../request.ts';
import { PROJECT, type Reply, type Route, type UserCall } from '../route.ts';

const SUMMARIES: Readonly<Record<string, string>> = {
  and: 'True if every condition is.',
  contains: 'True if a list holds a value.',
  digest: 'The hash of a string, in hexadecimal.',
  equals: 'True if two values are equal.',
  filter: 'A list without the given values.',
  get_attr: "A resource's attribute, or a part of it.",
  // Heat's public tests match this one.
  get_file: 'A function for including a file inline.',
  get_param: "A parameter's value, or a part of it.",
  get_resource: "A resource's id.",
  if: 'One of two values, chosen by a condition.',
  list_concat: 'Lists, joined into one.',
  list_concat_unique: 'Lists, joined into one with no value twice.',
  list_join: "A list's items, joined into a string.",
  make_url: 'A URL, built from its parts.',
  map_merge: 'Maps, merged into one. A later key wins.',
  map_replace: 'A map with some keys or values replaced.',
  not: 'True if a condition is false.',
  or: 'True if any condition is.',
  repeat: 'A copy of a value for each item of some lists.',
  resource_facade: 'The metadata or a policy of the resource that owns this stack.',
  str_replace: 'A string with its placeholders filled in.',
  str_replace_strict: 'As str_replace, and every placeholder must occur.',
  str_replace_vstrict: 'As str_replace_strict, and no value may be empty.',
  str_split: 'A string, split into a list.',
  yaql: 'The result of a YAQL expression.',
  Ref: "A parameter's value or a resource's id.",
  'Fn::And': 'True if every condition is.',
  'Fn::Base64': 'The string itself: user data is encoded later.',
  'Fn::Equals': 'True if two values are equal.',
  'Fn::FindInMap': 'A value from the Mappings section.',
  'Fn::GetAtt': "A resource's attribute.",
  'Fn::GetAZs': "The cloud's availability zones.",
  'Fn::If': 'One of two values, chosen by a condition.',
  'Fn::Join': "A list's items, joined into a string.",
  'Fn::MemberListToMap': 'A map, made from a list of numbered names and values.',
  'Fn::Not': 'True if a condition is false.',
  'Fn::Or': 'True if any condition is.',
  'Fn::Replace': 'A string with its placeholders filled in.',
  'Fn::ResourceFacade': 'The metadata or a policy of the resource that owns this stack.',
  'Fn::Select': 'One item of a list or a map.',
  'Fn::Split': 'A string, split into a list.',
};

export const TEMPLATE_VERSION_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: `${PROJECT}/template_versions`,
    summary: 'List the versions of the template formats',
    access: 'stacks:list_template_versions',
    handle() {
      const versions = DIALECTS.map((dialect) => {
        const [version, ...aliases] = namesOf(dialect);
        return { version, type: dialect.family, aliases };
      });
      versions.sort((left, right) => compareText(left.version, right.version));
      return { body: { template_versions: versions } };
    },
  },
  {
    method: 'GET',
    path: `${PROJECT}/template_versions/:version/functions`,
    summary: "List a version's functions",
    query: ['with_condition_func'],
    access: 'stacks:list_template_functions',
    handle: listFunctions,
  },
];

function namesOf({ versionKey, version, release }: Dialect): [string, ...string[]] {
  return [`${versionKey}.${version}`, ...(release ? [`${versionKey}.${release}`] : [])];
}

function listFunctions(call: UserCall): Reply {
  const { version = '' } = call.params;
  const dialect =
    DIALECTS.find((each) => namesOf(each).includes(version)) ??
    fail('no-such-version', `There is no template version "${version}".`);
  const conditions = flag(call, 'with_condition_func') ? dialect.conditionFunctions : [];
  const functions = [...new Map([...dialect.functions, ...conditions])]
    .filter(([, meaning]) => !isRemoved(meaning))
    .map(([name]) => ({ functions: name, description: SUMMARIES[name] }));
  return { body: { template_functions: functions } };
}
