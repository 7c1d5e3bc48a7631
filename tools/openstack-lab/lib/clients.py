"""clients.py magnum|horizon FOLDER: runs one of Heat's clients on a free port, and prints its URL.

The client calls the orchestration server whose URL is in FOLDER/orchestration, which is read for
each call, so the catalog can stay as it is. All of the client's state is in FOLDER or in memory.
"""
import os
import pathlib
import sys

from launch import ETC, ports

FOLDER = pathlib.Path(sys.argv[2])
MAGNUM_OVERRIDES = '''
[DEFAULT]
transport_url = fake://
[database]
connection = %s
[cinder_client]
region_name = RegionOne
[trust]
cluster_user_trust = true
'''


def orchestration_endpoint(project_id):
    return '%s/v1/%s' % ((FOLDER / 'orchestration').read_text().strip(), project_id)


def announce(port):
    print('http://127.0.0.1:%d' % port, flush=True)


def magnum():
    """The API and the conductor share one process, so that they need no broker."""
    from magnum.cmd import conductor  # first, since it has eventlet patch the standard library
    import eventlet.wsgi
    import sqlalchemy
    from magnum.api import app
    from magnum.common import clients, service
    from magnum.db.sqlalchemy import models

    database = 'sqlite:///%s/magnum.db' % FOLDER
    models.Base.metadata.create_all(sqlalchemy.create_engine(database))
    overrides = FOLDER / 'magnum.conf'
    overrides.write_text(MAGNUM_OVERRIDES % database)
    service.prepare_service(['magnum', '--config-file', ETC + '/magnum.conf', '--config-file', str(overrides)])
    service.prepare_service = lambda argv: None

    in_catalog = clients.OpenStackClients.url_for

    def url_for(self, **query):
        if query['service_type'] != 'orchestration':
            return in_catalog(self, **query)
        return orchestration_endpoint(self.keystone().session.get_project_id())
    clients.OpenStackClients.url_for = url_for

    listener = eventlet.listen(('127.0.0.1', 0))
    eventlet.spawn(eventlet.wsgi.server, listener, app.load_app(), log_output=False)
    announce(listener.getsockname()[1])
    conductor.main()


def horizon():
    """Debian's settings, with the static files that its package built."""
    os.environ['DJANGO_SETTINGS_MODULE'] = 'openstack_dashboard.settings'
    from django.conf import settings
    from django.core.wsgi import get_wsgi_application
    from werkzeug.serving import make_server
    from werkzeug.middleware.shared_data import SharedDataMiddleware

    settings.OPENSTACK_KEYSTONE_URL = 'http://127.0.0.1:%s/v3' % ports()['keystone']
    settings.ALLOWED_HOSTS = ['127.0.0.1']
    pages = get_wsgi_application()

    from openstack_dashboard.api import base
    in_catalog = base.url_for

    def url_for(request, service_type, *args, **kwargs):
        if service_type != 'orchestration':
            return in_catalog(request, service_type, *args, **kwargs)
        return orchestration_endpoint(request.user.project_id)
    base.url_for = url_for

    site = SharedDataMiddleware(pages, {settings.STATIC_URL: settings.STATIC_ROOT})
    server = make_server('127.0.0.1', 0, site, threaded=True)
    announce(server.port)
    server.serve_forever()


{'magnum': magnum, 'horizon': horizon}[sys.argv[1]]()
