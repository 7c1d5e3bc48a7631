import {
  contains,
  filter,
  isEqual,
  listConcat,
  listConcatUnique,
  mapMerge,
  mapReplace,
} from './functions/collections.ts';
import type { TemplateFunction } from './functions/function.ts';
import {
  cfnResourceFacade,
  getAtt,
  getAttr,
  getAttrOrAll,
  getAttrThenSelect,
  getAzs,
  getFile,
  getParam,
  getResource,
  parameterRef,
  ref,
  resourceFacade,
} from './functions/references.ts';
import { repeat } from './functions/repeat.ts';
import { cfnReplace, strReplace } from './functions/replace.ts';
import { findInMap, memberListToMap, select } from './functions/select.ts';
import { base64, cfnSplit, digest, joinMany, joinOne, strSplit } from './functions/text.ts';
import { makeUrl } from './functions/url.ts';
import { yaql } from './functions/yaql.ts';

/** The forms that evaluate only some of their arguments, or that read a string as a condition's name. */
export type SpecialForm = 'if' | 'if-with-optional-else' | 'and' | 'or' | 'not' | 'not-in-list';

export interface Removed {
  /** The function to use in place of the removed one. */
  readonly successor: string;
}

export type Meaning = TemplateFunction | SpecialForm | Removed;

export type Feature = 'conditions' | 'external-id' | 'lower-case-policies' | 'modulo' | 'parameter-tags';

/** One version of HOT or CloudFormation, with its keys and functions. */
export interface Dialect {
  readonly family: 'hot' | 'cfn';
  /** The section that gives the version. */
  readonly versionKey: string;
  readonly version: string;
  /** The OpenStack release whose name can stand for the version. */
  readonly release?: string | undefined;
  readonly functions: ReadonlyMap<string, Meaning>;
  readonly conditionFunctions: ReadonlyMap<string, Meaning>;
  readonly features: ReadonlySet<Feature>;
}

/** What a template version adds to or changes in the version before it. */
interface Revision {
  readonly versionKey?: string;
  readonly version: string;
  readonly release?: string;
  readonly functions?: Readonly<Record<string, Meaning>>;
  readonly conditionFunctions?: Readonly<Record<string, Meaning>>;
  readonly features?: readonly Feature[];
}

const CLOUDFORMATION_STYLE = {
  Ref: ref,
  'Fn::Base64': base64,
  'Fn::GetAZs': getAzs,
  'Fn::Join': joinOne,
  'Fn::MemberListToMap': memberListToMap,
  'Fn::Replace': cfnReplace,
  'Fn::ResourceFacade': cfnResourceFacade,
  'Fn::Select': select,
  'Fn::Split': cfnSplit,
};

const HOT_REVISIONS: readonly Revision[] = [
  {
    version: '2013-05-23',
    functions: {
      ...CLOUDFORMATION_STYLE,
      get_attr: getAttrThenSelect,
      get_file: getFile,
      get_param: getParam,
      get_resource: getResource,
      list_join: joinOne,
      resource_facade: resourceFacade,
      str_replace: strReplace({}),
    },
  },
  {
    version: '2014-10-16',
    functions: {
      get_attr: getAttr,
      Ref: { successor: 'get_param or get_resource' },
      'Fn::Base64': { successor: 'the string itself' },
      'Fn::GetAZs': { successor: 'a parameter' },
      'Fn::Join': { successor: 'list_join' },
      'Fn::MemberListToMap': { successor: 'a json parameter' },
      'Fn::Replace': { successor: 'str_replace' },
      'Fn::ResourceFacade': { successor: 'resource_facade' },
      'Fn::Split': { successor: 'str_split, from version 2015-10-15,' },
    },
  },
  { version: '2015-04-30', functions: { digest, repeat: repeat({}) } },
  {
    version: '2015-10-15',
    functions: {
      get_attr: getAttrOrAll,
      list_join: joinMany,
      str_replace: strReplace({ embedsJson: true }),
      str_split: strSplit,
      'Fn::Select': { successor: 'a path in get_attr or get_param' },
    },
  },
  { version: '2016-04-08', functions: { map_merge: mapMerge } },
  {
    version: '2016-10-14',
    release: 'newton',
    functions: { if: 'if', map_replace: mapReplace, repeat: repeat({ acceptsMaps: true }), yaql },
    conditionFunctions: { and: 'and', equals: isEqual, get_param: getParam, not: 'not', or: 'or' },
    features: ['conditions', 'external-id', 'lower-case-policies'],
  },
  {
    version: '2017-02-24',
    release: 'ocata',
    functions: { filter, str_replace_strict: strReplace({ embedsJson: true, needsEveryKey: true }) },
    features: ['modulo'],
  },
  {
    version: '2017-09-01',
    release: 'pike',
    functions: {
      contains,
      list_concat: listConcat,
      list_concat_unique: listConcatUnique,
      make_url: makeUrl,
      repeat: repeat({ acceptsMaps: true, zips: true }),
      str_replace_vstrict: strReplace({ embedsJson: true, needsEveryKey: true, needsEveryValue: true }),
    },
    conditionFunctions: { contains, yaql },
  },
  { version: '2018-03-02', release: 'queens', features: ['parameter-tags'] },
  { version: '2018-08-31', release: 'rocky' },
  { version: '2021-04-16', release: 'wallaby', functions: { if: 'if-with-optional-else' } },
];

const CFN_REVISIONS: readonly Revision[] = [
  {
    versionKey: 'HeatTemplateFormatVersion',
    version: '2012-12-12',
    functions: { ...CLOUDFORMATION_STYLE, 'Fn::FindInMap': findInMap, 'Fn::GetAtt': getAtt },
  },
  {
    versionKey: 'AWSTemplateFormatVersion',
    version: '2010-09-09',
    functions: { 'Fn::If': 'if' },
    conditionFunctions: {
      Ref: parameterRef,
      'Fn::And': 'and',
      'Fn::Equals': isEqual,
      'Fn::FindInMap': findInMap,
      'Fn::Not': 'not-in-list',
      'Fn::Or': 'or',
    },
    features: ['conditions'],
  },
];

function accumulate(family: Dialect['family'], revisions: readonly Revision[]): Dialect[] {
  return revisions.map(({ versionKey = 'heat_template_version', version, release }, index) => {
    const soFar = revisions.slice(0, index + 1);
    return {
      family,
      versionKey,
      version,
      release,
      functions: new Map(soFar.flatMap((revision) => Object.entries(revision.functions ?? {}))),
      conditionFunctions: new Map(
        soFar.flatMap((revision) => Object.entries(revision.conditionFunctions ?? {})),
      ),
      features: new Set(soFar.flatMap((revision) => revision.features ?? [])),
    };
  });
}

/** Every template version, oldest first in each family. Each inherits from the one before it. */
export const DIALECTS: readonly Dialect[] = [
  ...accumulate('hot', HOT_REVISIONS),
  ...accumulate('cfn', CFN_REVISIONS),
];

export function isRemoved(meaning: Meaning | undefined): meaning is Removed {
  return typeof meaning === 'object' && 'successor' in meaning;
}

/** A hint that names the first version of this dialect's family that passes `test`. */
export function upgradeHint(dialect: Dialect, test: (other: Dialect) => boolean): string | undefined {
  const first = DIALECTS.find((other) => other.family === dialect.family && test(other));
  return (
    first && `It needs "${first.versionKey}: ${first.version}"${first.family === 'hot' ? ' or later' : ''}.`
  );
}
