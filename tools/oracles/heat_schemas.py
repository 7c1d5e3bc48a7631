#!/usr/bin/python3
"""Prints the schemas of the resource types of whichever Heat this Python imports, as JSON.

To read a checkout of Heat in place of the installed one, put it on PYTHONPATH.
"""
import json
import logging
import warnings

warnings.simplefilter('ignore')
logging.disable(logging.CRITICAL)

from heat.common import context
from heat.engine import properties, resources
from oslo_config import cfg


def support(status):
    facts = {'status': status.status}
    if status.version:
        facts['version'] = status.version
    if status.substitute_class:
        facts['substitute'] = status.substitute_class.__name__
    return facts


def describe(schema):
    schema = properties.Schema.from_legacy(schema)
    facts = {'type': schema.type.lower()}
    facts.update({k: True for k in ('required', 'update_allowed', 'immutable') if getattr(schema, k)})
    if schema.default is not None:
        facts['default'] = schema.default
    if not schema.implemented:
        facts['implemented'] = False
    if schema.support_status.status != 'SUPPORTED':
        facts['support'] = support(schema.support_status)
    if schema.constraints:
        facts['constraints'] = [{k: v for k, v in dict(c).items() if k != 'description'}
                                for c in schema.constraints]
    if schema.schema is not None:
        facts['schema'] = {k: describe(schema.schema[k]) for k in schema.schema}
    return facts


def translation_rules(cls):
    class Blank(cls):
        def client_plugin(self, name=None):
            plugin = context_.clients.client_plugin(name or self.default_client_name)
            plugin.oracle_name = name or self.default_client_name
            return plugin

    context_ = context.RequestContext(is_admin=False)
    given = {'object_type': 'network'}  # OS::Neutron::RBACPolicy's rules read it
    props = properties.Properties(cls.properties_schema, given)
    for rule in object.__new__(Blank).translation_rules(props) or []:
        facts = {'rule': rule.rule, 'path': rule.translation_path,
                 'client': getattr(rule.client_plugin, 'oracle_name', None)}
        for key in ('value', 'value_name', 'value_path', 'custom_value_path', 'finder', 'entity'):
            facts[key] = getattr(rule, key)
        yield {k: v for k, v in facts.items() if v is not None}


def types():
    registry, found = resources.global_env().registry, {}
    for name, info in sorted(registry._registry.items()):
        if name == 'resources' or isinstance(info.value, str):
            continue
        cls = info.value
        facts = found[name] = {
            'support': support(cls.support_status), 'service': cls.default_client_name,
            'required_extension': cls.required_service_extension,
            'properties': {k: describe(v) for k, v in cls.properties_schema.items()},
            'attributes': {},
            'update_policy': {k: describe(v) for k, v in cls.update_policy_schema.items()},
            'translation_rules': list(translation_rules(cls))}
        for key, attr in {**cls.attributes_schema, **cls.base_attributes_schema}.items():
            facts['attributes'][key] = {'type': attr.type and attr.type.lower()}
            if attr.support_status.status != 'SUPPORTED':
                facts['attributes'][key]['support'] = support(attr.support_status)
        for key in ('required_extension', 'update_policy', 'translation_rules'):
            if not facts[key]:
                del facts[key]
    return found


if __name__ == '__main__':
    cfg.CONF([], project='heat', default_config_files=[], default_config_dirs=[])
    cfg.CONF.set_override('environment_dir', '/nonexistent')
    cfg.CONF.set_override('plugin_dirs', [])
    print(json.dumps(types(), indent=1))
