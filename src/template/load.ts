import { Diagnostics, UNKNOWN } from '../document/index.ts';
import { bindStack } from './binding/blueprint.ts';
import { Session, type SessionOptions } from './binding/session.ts';
import { NOT_KNOWN } from './evaluation/scope.ts';
import { Library } from './library.ts';
import type { Blueprint, Facade, StackIdentity, StackInputs } from './model.ts';

type IsType = SessionOptions['isType'];

const DEFAULT_ZONES = ['nova'];

/**
 * Builds the root stack's blueprint. Throws one `Failure` with every error that can be found without
 * evaluating properties and outputs.
 * @param isType Whether a name is a built-in type's. A registry mapping that leads to no type is skipped.
 */
export function loadBlueprint(
  inputs: StackInputs,
  identity: StackIdentity,
  warnings?: Diagnostics,
  isType: IsType = () => true,
): Blueprint {
  return load(inputs, identity, undefined, { isSurvey: false, sink: warnings, isType });
}

/**
 * As `loadBlueprint`, but for validation. Missing values are unknown, and errors go to `found`, as do those
 * of nested stacks. A part with an error is left out, and causes no further errors.
 * @returns `undefined` if the file cannot be read as a template at all.
 */
export function surveyBlueprint(
  inputs: StackInputs,
  found: Diagnostics,
  isType: IsType = () => true,
): Blueprint | undefined {
  const identity = { name: UNKNOWN, id: UNKNOWN, projectId: UNKNOWN, zones: UNKNOWN };
  const facade = { metadata: NOT_KNOWN, deletionPolicy: UNKNOWN, updatePolicy: UNKNOWN };
  return found.attempt(() => load(inputs, identity, facade, { isSurvey: true, sink: found, isType }));
}

function load(
  inputs: StackInputs,
  identity: StackIdentity,
  facade: Facade | undefined,
  options: SessionOptions,
): Blueprint {
  const found = new Diagnostics();
  const session = new Session(inputs, options, found);
  const { root: template, environment } = session;
  const site = {
    session,
    registry: environment.registry,
    files: [inputs.template],
    depth: 0,
    zones: identity.zones ?? DEFAULT_ZONES,
  };
  // An environment that could not be read may hold the values that are missing.
  const given = { settings: environment.parameters, mayBePartial: options.isSurvey || found.hasErrors };
  return bindStack(site, { template, identity, given, facade }, found);
}

/** The root template's parameters. Throws a `Failure` if it cannot be read as a template. */
export function declaredParameters(inputs: StackInputs): readonly string[] {
  return [...Library.of(inputs.files).template(inputs.template).parameterNames];
}

/** Whether a template may ask for the cloud's availability zones. */
export function needsZones({ files }: StackInputs): boolean {
  return [...files.values()].some((text) => text.includes('Fn::GetAZs'));
}
