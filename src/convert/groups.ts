const GROUP_TYPES = /^OS::Heat::(?:ResourceGroup|ResourceChain|AutoScalingGroup)$/;

/** The list of references, and one member's attribute. */
const WHOLE_ATTRIBUTES = /^(?:refs$|resource\.[^.]+\.)/;

/** Whether the attribute lists something of every member, so that a path after it is followed in each. */
export function isPerMember(type: string | undefined, attribute: string | undefined): boolean {
  return GROUP_TYPES.test(type ?? '') && !WHOLE_ATTRIBUTES.test(attribute ?? '');
}
