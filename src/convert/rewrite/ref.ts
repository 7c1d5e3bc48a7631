import type { Span } from '../../document/index.ts';
import type { Definition } from '../names.ts';
import { leaf, map, pair, type Tree, textIn } from '../text/tree.ts';
import { newCall, replaceCall, rewriteCall, type WrittenCall } from './call.ts';
import type { RewriteContext } from './context.ts';

/** What Heat answers for `AWS::Region`, on every cloud. */
const REGION = 'ap-southeast-1';

const HOT_PSEUDO_PARAMETERS = ['OS::stack_name', 'OS::stack_id', 'OS::project_id'];

export function convertRef(call: WrittenCall, context: RewriteContext, inCondition: boolean): Tree {
  const { span } = call.args;
  const name = textIn(call.args);
  if (name === undefined) {
    context.found.error('bad-arguments', 'The function Ref needs a name, written out.', { span });
    return call.tree;
  }
  const pseudo = pseudoParameter(call, name, context);
  if (pseudo) return pseudo;
  if (inCondition || HOT_PSEUDO_PARAMETERS.includes(name)) return rewriteCall(call, 'get_param');

  const definitions = context.names.definitions(name);
  const kinds = new Set(definitions.map(({ kind }) => kind));
  if (kinds.size !== 1) reportDoubt(name, definitions, span, context);
  return rewriteCall(call, kinds.has('resource') ? 'get_resource' : 'get_param');
}

function pseudoParameter(call: WrittenCall, name: string, { found }: RewriteContext): Tree | undefined {
  const { span } = call.args;
  switch (name) {
    case 'AWS::StackName':
      return rewriteCall(call, 'get_param', leaf('OS::stack_name', span));
    case 'AWS::StackId':
      return rewriteCall(call, 'str_replace', stackArn(span));
    case 'AWS::Region':
      found.warn(
        'fixed-region',
        `HOT has no AWS::Region, so this is now what Heat always gave for it: ${REGION}.`,
        { span },
      );
      return replaceCall(call, leaf(REGION, span));
    default:
      return undefined;
  }
}

/** Builds the ARN that `AWS::StackId` gives. HOT's `OS::stack_id` is only its last part. */
function stackArn(span: Span): Tree {
  const parts = Object.entries({ PROJECT: 'OS::project_id', NAME: 'OS::stack_name', ID: 'OS::stack_id' });
  const params = parts.map(([key, name]) => pair(key, newCall('get_param', leaf(name, span))));
  const template = leaf('arn:openstack:heat::PROJECT:stacks/NAME/ID', span);
  return map([pair('template', template), pair('params', map(params, span))], span);
}

function reportDoubt(
  name: string,
  definitions: readonly Definition[],
  span: Span,
  { found }: RewriteContext,
): void {
  if (definitions.length === 0 && name.startsWith('AWS::')) {
    found.error('no-hot-form', `Heat has no pseudo parameter ${name}, in either format.`, { span });
    return;
  }
  const why = definitions.length === 0 ? 'no file in this folder defines it' : 'it is defined as both';
  found.error('unclear-reference', `Cannot tell whether "${name}" is a parameter or a resource: ${why}.`, {
    span,
    related: definitions.flatMap(({ kind, span }) => (span ? { span, message: `as a ${kind}` } : [])),
    hint: `Convert it with the file that defines it, or add --as-parameter ${name} or --as-resource ${name}.`,
  });
}
