const READER = 'rule:hearth:reader';
const MEMBER = 'rule:hearth:member';
const ADMIN = 'rule:context_is_admin';

const CHANGES = [
  ...['stacks:update', 'stacks:update_patch', 'stacks:update_no_change', 'stacks:delete'],
  ...['actions:suspend', 'actions:resume', 'actions:check'],
  ...['actions:cancel_update', 'actions:cancel_without_rollback'],
];

/**
 * The rules that hold unless a policy file has one of the same name. Those named `hearth:` are not Heat's.
 * A secret may be anywhere in a template, an environment or a file, so reading those takes a member.
 */
export const DEFAULT_RULES = {
  context_is_admin: 'role:admin and is_admin_project:True',
  project_admin: 'role:admin',
  deny_stack_user: 'not role:heat_stack_user',
  deny_everybody: '!',
  allow_everybody: '@',

  'hearth:reader': `role:reader or ${MEMBER}`,
  'hearth:member': 'role:member or role:_member_ or role:heat_stack_owner or role:admin',
  // Whoever can update a stack can give it an output that shows any secret.
  'hearth:show_secrets': `${MEMBER} or rule:stacks:update`,
  'hearth:lookup_to_change': `rule:stacks:lookup and (rule:${CHANGES.join(' or rule:')})`,

  'actions:action': MEMBER,
  'build_info:build_info': READER,
  'cloudformation:CancelUpdateStack': MEMBER,
  'cloudformation:CreateStack': MEMBER,
  'cloudformation:DeleteStack': MEMBER,
  'cloudformation:DescribeStackEvents': READER,
  'cloudformation:DescribeStackResource': READER,
  'cloudformation:DescribeStackResources': READER,
  'cloudformation:DescribeStacks': READER,
  'cloudformation:EstimateTemplateCost': READER,
  'cloudformation:GetTemplate': MEMBER,
  'cloudformation:ListStackResources': READER,
  'cloudformation:ListStacks': READER,
  'cloudformation:UpdateStack': MEMBER,
  'cloudformation:ValidateTemplate': MEMBER,
  'events:index': READER,
  'events:show': READER,
  'resource:index': READER,
  'resource:mark_unhealthy': MEMBER,
  'resource:metadata': READER,
  'resource:show': READER,
  'resource:signal': MEMBER,
  'service:index': ADMIN,
  'software_configs:create': MEMBER,
  'software_configs:delete': MEMBER,
  'software_configs:global_index': ADMIN,
  'software_configs:index': READER,
  'software_configs:show': READER,
  'software_deployments:create': MEMBER,
  'software_deployments:delete': MEMBER,
  'software_deployments:index': READER,
  'software_deployments:metadata': READER,
  'software_deployments:show': READER,
  'software_deployments:update': MEMBER,
  'stacks:abandon': MEMBER,
  'stacks:create': MEMBER,
  'stacks:delete': MEMBER,
  'stacks:delete_snapshot': MEMBER,
  'stacks:detail': READER,
  'stacks:environment': MEMBER,
  'stacks:export': MEMBER,
  'stacks:files': MEMBER,
  'stacks:generate_template': READER,
  'stacks:global_index': ADMIN,
  'stacks:index': READER,
  'stacks:list_outputs': READER,
  'stacks:list_resource_types': READER,
  'stacks:list_snapshots': READER,
  'stacks:list_template_functions': READER,
  'stacks:list_template_versions': READER,
  'stacks:lookup': READER,
  'stacks:preview': MEMBER,
  'stacks:preview_update': MEMBER,
  'stacks:preview_update_patch': MEMBER,
  'stacks:resource_schema': READER,
  'stacks:restore_snapshot': MEMBER,
  'stacks:show': READER,
  'stacks:show_output': READER,
  'stacks:show_snapshot': READER,
  'stacks:snapshot': MEMBER,
  'stacks:template': MEMBER,
  'stacks:update': MEMBER,
  'stacks:update_patch': MEMBER,
  'stacks:validate_template': MEMBER,
  'stacks:update_no_change': 'rule:stacks:update_patch',
  'actions:cancel_update': 'rule:actions:action',
  'actions:cancel_without_rollback': 'rule:actions:action',
  'actions:check': 'rule:actions:action',
  'actions:resume': 'rule:actions:action',
  'actions:snapshot': 'rule:actions:action',
  'actions:suspend': 'rule:actions:action',
};

export type RuleName = keyof typeof DEFAULT_RULES;

/** Begins the name of the rule for one type, or for a family such as `OS::Keystone::*`. */
export const TYPE_RULE = 'resource_types:';

/** The least role that passes a rule where there is no policy file. */
export function defaultRoleFor(rule: RuleName): 'reader' | 'member' | 'admin' {
  const text = DEFAULT_RULES[rule];
  if (text === ADMIN) return 'admin';
  return text === READER ? 'reader' : 'member';
}
