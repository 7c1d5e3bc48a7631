import { isDeepStrictEqual } from 'node:util';
import { EMPTY_DICT } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import type { HeatValues } from './capabilities/adoption.ts';
import type { Context } from './context.ts';
import type { Instance } from './instance.ts';
import type { Update } from './lifecycle.ts';
import { normaliseFields } from './normalise.ts';
import type { AnyProps } from './property.ts';
import { toProps } from './props.ts';
import type { Handlers, ObjectType } from './type.ts';

/**
 * The handlers of a type that is another way to describe the objects of `base`.
 * @param translate Gives the properties of `base` that differ from its defaults. Plans have no context to give it.
 */
export function inTermsOf<P, Live = unknown>(
  base: ObjectType,
  translate: (props: P, context?: Context) => object,
): Handlers<P, Live> {
  // Worked out on first use, since every command defines these types as it starts.
  let defaults: AnyProps | undefined;
  const propsOf = (props: P, context?: Context): AnyProps => {
    const given = Object.entries(translate(props, context)).filter(([, value]) => value !== undefined);
    defaults ??= toProps(base.properties, normaliseFields(base.properties, EMPTY_DICT).values);
    return { ...defaults, ...Object.fromEntries(given) };
  };
  const formsOf = (forms: readonly P[], context?: Context): AnyProps[] =>
    forms.map((form) => propsOf(form, context));
  const selfOf = (self: Instance<P, unknown>, context?: Context): Update<AnyProps, unknown> => {
    const [props, forms] = [propsOf(self.props, context), formsOf(self.forms, context)];
    const { drift = [] } = self as Partial<Update<P, unknown>>;
    const differs = (key: string): boolean =>
      drift.some(({ property }) => property === key) ||
      forms.some((form) => !isDeepStrictEqual(form[key], props[key]));
    return { ...self, props, forms, drift, changed: (...keys) => keys.some(differs) };
  };
  const onSelf = <T>(handler: ((context: Context, self: Update<AnyProps, unknown>) => T) | undefined) =>
    handler && ((context: Context, self: Instance<P, unknown>) => handler(context, selfOf(self, context)));
  const onProps = <T>(handler: ((context: Context, props: AnyProps, data: unknown) => T) | undefined) =>
    handler &&
    ((context: Context, props: P, data?: unknown) => handler(context, propsOf(props, context), data));
  const onLive = <T>(
    handler: ((context: Context, self: Update<AnyProps, unknown>, live: Live) => T) | undefined,
  ) =>
    handler &&
    ((context: Context, self: Instance<P, unknown>, live: Live) =>
      handler(context, selfOf(self, context), live));

  const { sweep, lock, writeMark, adoption, power } = base;
  const { reference, provides } = base.naming ?? {};
  const { claims, needs } = base.planning ?? {};
  const { holdsData, contents, deletedWith, disconnectedBy, leavesBehind } = base.deletion ?? {};
  const { isServer, addressesLost, openings } = base.impact ?? {};
  const handlers = {
    create: onProps(base.create),
    find: onProps(base.find),
    naturalKey: onProps(base.naturalKey),
    read: onSelf(base.read),
    finish: onSelf(base.finish),
    update: onSelf(base.update),
    delete: onSelf(base.delete),
    deleteRemains: onSelf(base.deleteRemains),
    drift: onLive(base.drift),
    driftOfSuccessor: onSelf(base.driftOfSuccessor),
    sweep: sweep && ((context: Context, forms: readonly P[]) => sweep(context, formsOf(forms, context))),
    lock: lock && ((props: P, id: string | undefined, cloud: Cloud) => lock(propsOf(props), id, cloud)),
    isRelation: base.isRelation,
    fault: base.fault,
    list: base.list,
    writeMark:
      writeMark &&
      ((context: Context, self: Instance<P, unknown>, mark: string) =>
        writeMark(context, selfOf(self, context), mark)),

    naming: {
      reference:
        reference &&
        ((self: Instance<P, unknown>, context: Context) => reference(selfOf(self, context), context)),
      provides: provides && { kind: provides.kind },
    },
    planning: {
      assignedClaims: onLive(base.planning?.assignedClaims),
      // A claim's `release` is written in the properties of `base`, which this type may be unable to express.
      claims: claims && ((props: P) => claims(propsOf(props)).map(({ release: _, ...claim }) => claim)),
      needs: needs && ((props: P, cloud: Cloud) => needs(propsOf(props), cloud)),
    },
    deletion: {
      blockers: onSelf(base.deletion?.blockers),
      whyUndeletable: onSelf(base.deletion?.whyUndeletable),
      alsoDeletes: onLive(base.deletion?.alsoDeletes),
      contents: contents && ((self: Instance<P, unknown>, live: Live) => contents(selfOf(self), live)),
      deletedWith: deletedWith && ((props: P) => deletedWith(propsOf(props))),
      disconnectedBy: disconnectedBy && ((props: P) => disconnectedBy(propsOf(props))),
      leavesBehind:
        leavesBehind && ((self: Instance<P, unknown>, live: Live) => leavesBehind(selfOf(self), live)),
      isLink: base.deletion?.isLink,
      holdsData: holdsData && ((props: P) => holdsData(propsOf(props))),
      heldByDependents: base.deletion?.heldByDependents,
    },
    impact: {
      isServer,
      addressesLost:
        addressesLost &&
        ((context: Context, self: Instance<P, unknown>, live: Live, after: P | undefined) =>
          addressesLost(context, selfOf(self, context), live, after && propsOf(after, context))),
      openings: openings && ((props: P) => openings(propsOf(props))),
    },
    adoption: adoption && {
      adopt: (context: Context, self: Instance<P, unknown>, heatValues: HeatValues) =>
        adoption.adopt(context, selfOf(self, context), heatValues),
    },
    power: power && {
      stoppedAs: power.stoppedAs,
      suspend: onSelf(power.suspend),
      resume: onSelf(power.resume),
    },
  };
  return handlers as Handlers<P, Live>;
}
