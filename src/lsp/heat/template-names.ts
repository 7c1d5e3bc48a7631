import { DIALECTS, type Spellings, VERSION_KEYS } from '../../template/index.ts';
import type { Key, Place } from '../text/places.ts';
import { argumentNames, functionNames, isIf, isInTest } from './calls.ts';
import { effectOfChange } from './changes.ts';
import { BOOLEANS, hidden, keywords, type Name, values } from './name.ts';
import { schemaNames } from './schema.ts';
import { entriesOf, TemplateView } from './template-view.ts';
import { MEMBER_KEYS, type Resolved, type Types } from './types.ts';

/** What may be written at a place of a template. */
export function templateNames(path: string, place: Place, types: Types): Name[] {
  return new TemplatePlace(new TemplateView(path, place.nodes[0]), place, types).names();
}

class TemplatePlace {
  constructor(
    private readonly template: TemplateView,
    private readonly place: Place,
    private readonly types: Types,
  ) {}

  names(): Name[] {
    const { template, place } = this;
    const { keys, isKey } = place;
    if (keys.length === 0) return isKey ? this.#sections() : [];
    if (VERSION_KEYS.includes(String(keys[0]))) return isKey ? [] : this.#versions();
    const isDeclaration = isKey && keys.length === 1;
    switch (this.#field(template.vocabulary.sections, 0)) {
      case 'parameters':
        return isDeclaration ? hidden(template.parameters) : this.#inParameter();
      case 'parameter_groups':
        if (isKey) return keys.length === 2 ? keywords(Object.keys(template.vocabulary.groupKeys)) : [];
        return keys[2] === 'parameters' ? template.parameters : [];
      case 'conditions':
        return isDeclaration ? hidden(template.conditions) : this.#inCondition(2);
      case 'resources':
        return isDeclaration ? hidden(template.resources) : this.#inResource();
      case 'outputs':
        return isDeclaration ? hidden(template.outputs) : this.#inOutput();
      default:
        return [];
    }
  }

  #sections(): Name[] {
    const written = entriesOf(this.template.root);
    const hasVersion = VERSION_KEYS.some((key) => written.has(key));
    return keywords(
      new Set([...Object.keys(this.template.vocabulary.sections), ...(hasVersion ? [] : VERSION_KEYS)]),
    );
  }

  #versions(): Name[] {
    const dialects = DIALECTS.filter(({ versionKey }) => versionKey === this.place.keys[0]).reverse();
    return values(dialects.flatMap(({ version, release }) => (release ? [version, release] : version)));
  }

  #inParameter(): Name[] {
    const { keys, isKey } = this.place;
    const { parameterKeys, parameterTypes, constraintKinds } = this.template.vocabulary;
    const field = this.#field(parameterKeys, 2);
    if (isKey && keys.length === 2) return keywords(Object.keys(parameterKeys));
    if (isKey)
      return field === 'constraints' && keys.length === 4
        ? keywords([...constraintKinds, 'description'])
        : [];
    if (keys.length !== 3) return [];
    if (field === 'type') return values(parameterTypes);
    if (field === 'default') return this.template.valuesOf(String(keys[1]));
    return field === 'hidden' || field === 'immutable' ? BOOLEANS : [];
  }

  #inOutput(): Name[] {
    const { keys, isKey } = this.place;
    const { outputKeys } = this.template.vocabulary;
    if (keys.length <= 2) return isKey ? keywords(Object.keys(outputKeys)) : [];
    const field = this.#field(outputKeys, 2);
    if (field === 'condition') return this.#inCondition(3);
    return field === 'value' ? this.#inExpression() : [];
  }

  #inResource(): Name[] {
    const { template, place, types } = this;
    const { keys, isKey } = place;
    const { resourceKeys, deletionPolicies } = template.vocabulary;
    if (keys.length <= 2) return isKey ? keywords(Object.keys(resourceKeys)) : [];
    const name = String(keys[1]);
    switch (this.#field(resourceKeys, 2)) {
      case 'type':
        return isKey ? [] : types.names(template.path, place.text);
      case 'depends_on':
        return isKey ? [] : template.resources.filter(({ label }) => label !== name);
      case 'condition':
        return this.#inCondition(3);
      case 'deletion_policy':
        return this.#inExpression(() => (isKey ? [] : values(deletionPolicies)));
      case 'properties':
        return this.#inExpression(() =>
          this.#inProperties(types.resource(template, name), this.#dataKeys(3)),
        );
      case 'update_policy':
        return this.#inExpression(() => {
          const type = types.resource(template, name)?.type;
          return type instanceof TemplateView
            ? []
            : schemaNames(type?.updatePolicy ?? {}, this.#dataKeys(3), isKey);
        });
      case 'metadata':
      case 'external_id':
        return this.#inExpression();
      default:
        return [];
    }
  }

  /** @param keys From the properties down. */
  #inProperties(resolved: Resolved | undefined, keys: readonly Key[]): Name[] {
    if (!resolved) return [];
    const { template, place, types } = this;
    const { type, properties } = resolved;
    const [first, second] = keys;
    if (type instanceof TemplateView) {
      if (place.isKey) return keys.length === 0 ? type.parameters : [];
      return keys.length === 1 ? type.valuesOf(String(first)) : [];
    }
    if (type.kind === 'nested' && MEMBER_KEYS.includes(String(first))) {
      if (second === 'properties') return this.#inProperties(types.member(resolved), keys.slice(2));
      if (second === 'type' && !place.isKey) return types.names(template.path, place.text);
      const isFreeForm = keys.length === 1 && place.isKey && !type.properties[String(first)]?.fields;
      if (isFreeForm) return keywords(['type', 'properties', 'metadata']);
    }
    const effect = (key: string): string =>
      effectOfChange(type, String(first ?? key), properties, template.dialect);
    return schemaNames(type.properties, keys, place.isKey, effect);
  }

  /** @param depth How many keys lead to the whole condition. */
  #inCondition(depth: number): Name[] {
    const { template, place, types } = this;
    if (place.isKey) return functionNames(template, place, true);
    return place.keys.length === depth
      ? template.conditions
      : (argumentNames(template, types, place, true) ?? []);
  }

  /** @param literals What may stand here that is no call. */
  #inExpression(literals: () => Name[] = () => []): Name[] {
    const { template, place, types } = this;
    const isCondition = isInTest(template, place);
    const names = argumentNames(template, types, place, isCondition);
    if (names) return names;
    const own = literals();
    const functions = functionNames(template, place, isCondition);
    // A call may stand for all of a resource's properties, but one seldom does.
    const isAmongProperties =
      own.length > 0 && (place.keys.length === 3 || place.keys.at(-1) === 'properties');
    return [...own, ...(isAmongProperties ? hidden(functions) : functions)];
  }

  /** The keys from a depth on, less those that lead into a branch of an `if`. */
  #dataKeys(depth: number): Key[] {
    const keys = this.place.keys.slice(depth);
    const opensIf = (index: number): boolean =>
      isIf(this.template.dialect.functions.get(String(keys[index]))) && typeof keys[index + 1] === 'number';
    return keys.filter((_, index) => !opensIf(index) && !opensIf(index - 1));
  }

  #field(spellings: Spellings, depth: number): string | undefined {
    return spellings[String(this.place.keys[depth])];
  }
}
