/** What needs a microversion that not every cloud has, for `hearth doctor` to list. */
export const MICROVERSION_FEATURES: Readonly<
  Record<'compute' | 'volume', readonly (readonly [microversion: string, feature: string])[]>
> = {
  compute: [
    ['2.2', 'key pairs'],
    ['2.15', 'server groups'],
    ['2.26', 'servers'],
    ['2.37', "a server's allocate_network"],
    ['2.42', "a tag in a server's networks"],
    ['2.49', 'adding a tagged network to a server'],
    ['2.57', 'rebuilding a server with new user_data'],
    ['2.60', 'attaching a multiattach volume'],
    ['2.64', "a server group's rules"],
    ['2.67', "a block device's volume_type"],
    ['2.70', 'changing the networks of a server that has tagged ones'],
    ['2.72', 'booting with a port that has a guaranteed bandwidth or packet rate'],
    ['2.92', 'a key pair with "." or "@" in its name'],
  ],
  volume: [
    ['3.42', 'growing a volume without detaching it'],
    ['3.47', 'a volume from a backup'],
  ],
};
