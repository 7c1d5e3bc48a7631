import {
  type Context,
  defineResource,
  inTermsOf,
  keyAndValue,
  oneOf,
  type Props,
  p,
  SECRET_SHOW,
} from '../kit/index.ts';
import { addressAttributes, container } from '../swift/container.ts';
import { prefixed, whyUnsendable } from '../swift/headers.ts';

// Heat replaces the bucket for any change, which fails unless it is empty.
const properties = {
  AccessControl: p.string({
    constraints: [
      oneOf(
        'Private',
        'PublicRead',
        'PublicReadWrite',
        'AuthenticatedRead',
        'BucketOwnerRead',
        'BucketOwnerFullControl',
      ),
    ],
    doc: 'Who else may use it.',
    whenChanged: { effect: 'update' },
  }),
  WebsiteConfiguration: p.record(
    { IndexDocument: p.string(), ErrorDocument: p.string() },
    { doc: "The pages for Swift's static web server.", whenChanged: { effect: 'update' } },
  ),
  Tags: p.listOf(keyAndValue, {
    doc: "The container's metadata, each key after S3-Tag-.",
    whenChanged: { effect: 'update' },
  }),
};

type BucketProps = Props<typeof properties>;

const ANYBODY = '.r:*';

const containerHandlers = inTermsOf<BucketProps>(container, (props, context) => ({
  ...(context && accessOf(props, context)),
  'X-Container-Meta': metadataOf(props),
}));

export const bucket = defineResource({
  type: 'AWS::S3::Bucket',
  doc: "A Swift container, described in S3's terms. It must be empty to be deleted.",
  properties,

  ...containerHandlers,
  attributes: { ...addressAttributes, show: SECRET_SHOW },
  undeployable(props) {
    const reason = whyUnsendable(prefixed('x-', metadataOf(props)));
    return reason ? { key: props.Tags ? 'Tags' : 'WebsiteConfiguration', reason } : undefined;
  },
});

function accessOf({ AccessControl = 'Private' }: BucketProps, { cloud }: Context): object {
  const { projectName, userName } = cloud.identity;
  const owner = `${projectName}:${userName}`;
  const readers = AccessControl === 'AuthenticatedRead' ? projectName : owner;
  return {
    'X-Container-Read': AccessControl.startsWith('Public') ? ANYBODY : readers,
    'X-Container-Write': AccessControl === 'PublicReadWrite' ? ANYBODY : owner,
  };
}

function metadataOf({ WebsiteConfiguration: site, Tags = [] }: BucketProps): Record<string, string> {
  return {
    ...Object.fromEntries(Tags.map(({ Key, Value }) => [`S3-Tag-${Key}`, Value])),
    ...(site?.IndexDocument && { 'Web-Index': site.IndexDocument }),
    ...(site?.ErrorDocument && { 'Web-Error': site.ErrorDocument }),
  };
}
