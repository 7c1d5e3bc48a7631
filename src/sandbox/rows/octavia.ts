export type Fields = Readonly<Record<string, unknown>>;

export type KindName =
  'loadbalancer' | 'listener' | 'pool' | 'member' | 'healthmonitor' | 'l7policy' | 'rule';

/** A load balancer, or anything in one. */
export interface Part {
  readonly id: string;
  readonly kind: KindName;
  /** The id of the load balancer. */
  readonly balancer: string;
  /** The part that it is deleted with. Empty for a load balancer. */
  readonly parent: string;
  readonly status: 'ACTIVE' | 'PENDING_CREATE' | 'PENDING_UPDATE' | 'PENDING_DELETE';
  readonly fields: Fields;
}
