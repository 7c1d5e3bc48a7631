import { isDict, isList, isUnknown, type List, UNKNOWN, type Value } from '../../document/index.ts';
import { followParameterPath, followPath } from '../evaluation/path.ts';
import type { Facade } from '../model.ts';
import { argumentList, type Read, refuse, type TemplateFunction, wrongType } from './function.ts';

export const getParam: TemplateFunction = {
  usage: 'NAME, or [NAME, KEY_OR_INDEX, ...]',
  reads: (args) => ({ of: 'parameter', name: isList(args) ? (args[0] ?? null) : args }),
  apply(args, call) {
    const [name = null, ...path] = isList(args) ? args : [args];
    if (isUnknown(name)) return UNKNOWN;
    if (typeof name !== 'string') return wrongType("a parameter's name", name);
    return followParameterPath(call.parameter(name), path);
  },
};

export const getResource: TemplateFunction = {
  usage: 'RESOURCE',
  check(written) {
    if (isList(written) || isDict(written)) wrongType("a resource's name", written);
  },
  reads: (name) => ({ of: 'resource', name }),
  apply: (name, call) => (isUnknown(name) ? UNKNOWN : call.reference(name)),
};

export const ref: TemplateFunction = {
  usage: 'PARAMETER_OR_RESOURCE',
  check(written) {
    if (written !== null && typeof written === 'object') wrongType('a name', written);
  },
  reads: (name) => ({ of: 'either', name }),
  apply: (name, call) => (call.hasResource(name) ? call.reference(name) : call.parameter(name)),
};

/** `Ref` inside a condition, where it can read only parameters. */
export const parameterRef: TemplateFunction = {
  ...ref,
  reads: (name) => ({ of: 'parameter', name }),
  apply: (name, call) => call.parameter(name),
};

interface AttributeRules {
  readonly usage: string;
  readonly least: number;
  readonly most: number;
  /** Pass the path on to the resource. A group then follows it in each member, not in the list of all members. */
  readonly passesPath: boolean;
}

function attributeFunction({ usage, least, most, passesPath }: AttributeRules): TemplateFunction {
  // Python takes a string for a list of characters, so a name of one letter needs no brackets.
  const listed = (args: Value): Value => (typeof args === 'string' && args.length === 1 ? [args] : args);
  const parts = (args: Value): Read & { of: 'attribute' } => {
    const [name = null, attribute = null, ...path] = listed(args) as List;
    return { of: 'attribute', name, attribute, path };
  };
  return {
    usage,
    check: (written) => void argumentList(listed(written), least, most),
    reads: parts,
    apply(args, call) {
      const { name, attribute, path } = parts(args);
      if (isUnknown(name) || isUnknown(attribute)) return UNKNOWN;
      if (attribute === null && least === 1) return call.allAttributes(name);
      if (typeof attribute !== 'string') return wrongType("an attribute's name", attribute);
      if (passesPath && !path.some(isUnknown)) return call.attribute(name, attribute, path);
      const whole = call.attribute(name, attribute, []);
      return passesPath ? UNKNOWN : followPath(whole, path);
    },
  };
}

const WITH_PATH = { usage: '[RESOURCE, ATTRIBUTE, KEY_OR_INDEX, ...]', least: 2, most: Infinity };

export const getAtt = attributeFunction({
  usage: '[RESOURCE, ATTRIBUTE]',
  least: 2,
  most: 2,
  passesPath: false,
});
export const getAttrThenSelect = attributeFunction({ ...WITH_PATH, passesPath: false });
export const getAttr = attributeFunction({ ...WITH_PATH, passesPath: true });
export const getAttrOrAll = attributeFunction({ ...WITH_PATH, least: 1, passesPath: true });

export const getFile: TemplateFunction = {
  usage: 'PATH',
  apply(name, call) {
    if (isUnknown(name)) return UNKNOWN;
    return typeof name === 'string' ? call.file(name) : wrongType("a file's name", name);
  },
};

function facadeFunction(parts: Readonly<Record<string, keyof Facade>>): TemplateFunction {
  const usage = Object.keys(parts).join(', or ');
  const partFor = (name: Value): keyof Facade =>
    new Map<Value, keyof Facade>(Object.entries(parts)).get(name) ??
    refuse('does not know this part of a resource');
  return { usage, check: partFor, apply: (name, call) => call.facade(partFor(name)) };
}

export const resourceFacade = facadeFunction({
  metadata: 'metadata',
  deletion_policy: 'deletionPolicy',
  update_policy: 'updatePolicy',
});

export const cfnResourceFacade = facadeFunction({
  Metadata: 'metadata',
  DeletionPolicy: 'deletionPolicy',
  UpdatePolicy: 'updatePolicy',
});

export const getAzs: TemplateFunction = { usage: '""', apply: (_region, call) => call.zones };
