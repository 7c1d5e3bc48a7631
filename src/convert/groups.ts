const GROUP_TYPES = /^OS::Heat::(?:ResourceGroup|ResourceChain|AutoScalingGroup)$/;

/** A group's attributes that are not read from each member: `refs`, and `resource.N.name`. */
const WHOLE_ATTRIBUTES = /^(?:refs$|resource\.[^.]+\.)/;

/**
 * Whether the attribute collects a value from every member of a group, so that a path is followed in each
 * member.
 */
export function isPerMember(type: string | undefined, attribute: string | undefined): boolean {
  return GROUP_TYPES.test(type ?? '') && !WHOLE_ATTRIBUTES.test(attribute ?? '');
}
