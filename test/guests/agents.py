"""Does what a guest's stock programs do: `agents.py COMMAND < arguments.json` prints JSON."""
import json
import logging
import runpy
import shutil
import sys
import tempfile
from urllib.parse import urlparse


def boot(user_data):
    """Takes the user data apart as cloud-init does, and runs the part handler on a scratch folder."""
    from cloudinit import helpers, user_data as reader

    with tempfile.TemporaryDirectory() as root:
        message = reader.UserDataProcessor(helpers.Paths({"cloud_dir": root})).process(user_data)
        parts = [part for part in message.walk() if not part.is_multipart()]
        source = next(part for part in parts if part.get_content_type() == "text/part-handler")
        handler = {}
        exec(source.get_payload(decode=True).decode().replace('"/var/', '"%s/' % root), handler)
        files = {}
        for part in parts:
            kind, name = part.get_content_type(), part.get_filename()
            handler["handle_part"](None, kind, name, part.get_payload(decode=True))
            if kind in handler["list_types"]():
                with open("%s/lib/heat-cfntools/%s" % (root, name), encoding="utf-8") as saved:
                    files[name] = saved.read()
        return {"types": [part.get_content_type() for part in parts], "files": files}


def collect(name, settings):
    """Runs one collector of os-collect-config, and no other."""
    from importlib import import_module
    from oslo_config import cfg

    module = import_module("os_collect_config." + name)
    cfg.CONF.register_opts(module.opts, group=name)
    cfg.CONF.register_opt(cfg.MultiStrOpt("deployment-key", default=["deployments"]))
    for key, value in settings.items():
        cfg.CONF.set_override(key, [value] if key == "path" else value, group=name)
    return dict(module.Collector().collect())[name]


def describe(cfn):
    """Asks as heat-cfntools does: through boto, which signs with version 4."""
    from boto.cloudformation import CloudFormationConnection
    from boto.regioninfo import RegionInfo

    url = urlparse(cfn["metadata_url"])
    client = CloudFormationConnection(
        cfn["access_key_id"], cfn["secret_access_key"], is_secure=False, port=url.port, path="/v1",
        region=RegionInfo(name="heat", endpoint=url.hostname),
    )
    answer = client.describe_stack_resource(cfn["stack_name"], cfn["path"].split(".")[0])
    return answer["DescribeStackResourceResponse"]["DescribeStackResourceResult"]["StackResourceDetail"]["Metadata"]


def signal(url, data):
    """Runs cfn-signal. With an id it asks no metadata service, and with a handler it opens no log file."""
    logging.basicConfig(handlers=[logging.NullHandler()])
    sys.argv = ["cfn-signal", "--id", "web", "--exit-code", "0", "--data", data, url]
    try:
        runpy.run_path(shutil.which("cfn-signal"))
    except SystemExit as end:
        return end.code


json.dump(globals()[sys.argv[1]](*json.load(sys.stdin)), sys.stdout)
