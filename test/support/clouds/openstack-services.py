"""Runs Debian's Keystone, Glance, Placement, Neutron and Nova on one address, each in one process and on SQLite.

Nova's API, conductor, scheduler and two fake hypervisors share a process, so that they need no message broker.
Neutron has no agents, and so moves no packet. This script ends when any service does.
"""
import base64
import configparser
import os
import shutil
import socket
import sqlite3
import sys
import time
import traceback

ADDRESS, PASSWORD = os.environ['ADDRESS'], os.environ['ADMIN_PASSWORD']
PORTS = {'identity': 5000, 'image': 9292, 'placement': 8778, 'network': 9696, 'compute': 8774}
PATHS = {'identity': '/v3', 'compute': '/v2.1'}
HYPERVISORS = ['host1', 'host2']
FOR_EVER = 10**6


def url(service):
    return f'http://{ADDRESS}:{PORTS[service]}{PATHS.get(service, "")}'


def database(name, query=''):
    return {'connection': f'sqlite:////tmp/{name}.db{query}', 'sqlite_synchronous': False}


ADMIN = {
    'auth_type': 'password',
    'auth_url': url('identity'),
    'username': 'admin',
    'password': PASSWORD,
    'project_name': 'admin',
    'user_domain_id': 'default',
    'project_domain_id': 'default',
}
COMMON = {
    'keystone_authtoken': {**ADMIN, 'www_authenticate_uri': url('identity'), 'interface': 'public'},
    'oslo_concurrency': {'lock_path': '/tmp/locks'},
}
DEFAULT = {'transport_url': 'fake:/', 'use_stderr': True, 'state_path': '/tmp', 'host': 'controller'}
AUTH_TOKEN = 'keystonemiddleware.auth_token:filter_factory'


def write(name, sections):
    parser = configparser.RawConfigParser()
    parser.read_dict(sections)
    with open(f'/tmp/{name}', 'w') as file:
        parser.write(file)
    return f'/tmp/{name}'


def configure(name, default, **sections):
    return write(f'{name}.conf', {'DEFAULT': {**DEFAULT, **default}, **COMMON, **sections})


def pipeline(name, *filters, app):
    """The sections of a paste file, which Debian keeps in the packages that start the services."""
    names = [f'{name}{index}' for index in range(len(filters))]
    return {
        f'pipeline:{name}': {'pipeline': ' '.join([*names, app])},
        **{f'filter:{one}': {'paste.filter_factory': factory} for one, factory in zip(names, filters)},
    }


def application(name, factory):
    return {f'app:{name}': {'paste.app_factory': factory}}


def wait_for(*services):
    for service in services:
        while True:
            try:
                socket.create_connection((ADDRESS, PORTS[service])).close()
                break
            except ConnectionRefusedError:
                time.sleep(0.2)


def in_turn(app):
    """One request at a time, since SQLite has one writer."""
    import threading

    lock = threading.Lock()

    def call(environ, start_response):
        with lock:
            return list(app(environ, start_response))

    return call


def serve(service, app):
    from werkzeug.serving import make_server

    make_server(ADDRESS, PORTS[service], in_turn(app), threaded=True).serve_forever()


def serve_with_eventlet(service, app):
    import eventlet.wsgi

    eventlet.wsgi.server(eventlet.listen((ADDRESS, PORTS[service])), app)


def keystone():
    os.mkdir('/tmp/keys', 0o700)
    with open('/tmp/keys/0', 'wb') as key:
        key.write(base64.urlsafe_b64encode(os.urandom(32)))
    keys = {'key_repository': '/tmp/keys'}
    os.environ['OS_KEYSTONE_CONFIG_FILES'] = configure(
        'keystone',
        {},
        # It leaves connections for the garbage collector, which may close them in another thread.
        database=database('keystone', '?check_same_thread=False'),
        fernet_tokens=keys,
        fernet_receipts=keys,
        credential=keys,
        identity={'password_hash_rounds': 4},
    )
    from keystone.server import wsgi

    app = wsgi.initialize_public_application()
    from keystone.cmd import bootstrap
    from keystone.common import provider_api
    from keystone.common.sql import upgrades

    upgrades.offline_sync_database_to_version()
    # Its constructor loads the backends, which the application has done.
    bootstrap.backends.load_backends = lambda: None
    first = bootstrap.Bootstrapper()
    first.admin_username = first.project_name = first.admin_role_name = 'admin'
    first.admin_password, first.region_id = PASSWORD, 'one'
    first.bootstrap()
    catalog = provider_api.ProviderAPIs.catalog_api
    for service in PORTS:
        catalog.create_service(service, {'id': service, 'type': service, 'name': service, 'enabled': True})
        endpoint = {'id': service, 'service_id': service, 'interface': 'public', 'region_id': 'one', 'enabled': True}
        catalog.create_endpoint(service, {**endpoint, 'url': url(service)})
    serve('identity', app)


def glance():
    os.environ['OS_GLANCE_CONFIG_DIR'] = '/tmp'
    filters = [
        'glance.api.middleware.version_negotiation:VersionNegotiationFilter.factory',
        AUTH_TOKEN,
        'glance.api.middleware.context:ContextMiddleware.factory',
    ]
    paste = {
        **pipeline('glance-api', *filters, app='root'),
        'composite:root': {'paste.composite_factory': 'glance.api:root_app_factory', '/': 'versions', '/v2': 'v2'},
        **application('versions', 'glance.api.versions:create_resource'),
        **application('v2', 'glance.api.v2.router:API.factory'),
    }
    configure(
        'glance-api',
        {'node_staging_uri': 'file:///tmp/staging'},
        database=database('glance'),
        paste_deploy={'config_file': write('glance-api-paste.ini', paste), 'flavor': ''},
        glance_store={'stores': 'file', 'filesystem_store_datadir': '/tmp/images'},
    )
    from glance.common import wsgi_app
    from glance.db.sqlalchemy import models
    from sqlalchemy import create_engine

    models.BASE.metadata.create_all(create_engine(database('glance')['connection']))
    serve('image', wsgi_app.init_app())


def placement():
    os.environ['OS_PLACEMENT_CONFIG_DIR'] = '/tmp'
    configure('placement', {}, placement_database={**database('placement'), 'sync_on_startup': True})
    from placement import wsgi

    serve('placement', wsgi.init_application())


def neutron():
    from neutron.common import eventlet_utils

    eventlet_utils.monkey_patch()
    filters = [
        'oslo_middleware:RequestId.factory',
        'oslo_middleware:CatchErrors.factory',
        AUTH_TOKEN,
        'neutron.auth:NeutronKeystoneContext.factory',
        'neutron.api.extensions:plugin_aware_extension_middleware_factory',
    ]
    paste = {
        'composite:neutron': {'use': 'egg:Paste#urlmap', '/': 'versions', '/v2.0': 'api'},
        **pipeline('api', *filters, app='v2'),
        **application('versions', 'neutron.pecan_wsgi.app:versions_factory'),
        **application('v2', 'neutron.api.v2.router:APIRouter.factory'),
    }
    os.environ['OS_NEUTRON_CONFIG_FILES'] = configure(
        'neutron',
        {
            'core_plugin': 'ml2',
            'service_plugins': 'router',
            'api_paste_config': write('neutron-paste.ini', paste),
            'dhcp_agent_notification': False,
            'agent_down_time': FOR_EVER,
            'send_events_interval': 1,
        },
        database=database('neutron'),
        nova=ADMIN,
        ml2={
            'type_drivers': 'local',
            'tenant_network_types': 'local',
            'mechanism_drivers': 'openvswitch',
            'extension_drivers': 'port_security',
        },
    )
    from neutron import server
    from neutron.db.migration.models import head
    from neutron.server import api_eventlet
    from neutron_lib import context
    from neutron_lib.plugins import directory
    from sqlalchemy import create_engine

    # Its migrations are not written for SQLite.
    head.get_metadata().create_all(create_engine(database('neutron')['connection']))
    with sqlite3.connect('/tmp/neutron.db') as connection:
        connection.execute('PRAGMA journal_mode = WAL')
        # What the L3 agent would report.
        connection.execute(
            """CREATE TRIGGER report AFTER UPDATE OF fixed_port_id ON floatingips BEGIN
                 UPDATE floatingips SET status = iif(NEW.fixed_port_id IS NULL, 'DOWN', 'ACTIVE') WHERE id = NEW.id;
               END"""
        )
    app = server.boot_server(api_eventlet.eventlet_api_server)
    # A port is bound only on a host whose agent has reported.
    for host in HYPERVISORS:
        agent = {'agent_type': 'Open vSwitch agent', 'binary': 'neutron-openvswitch-agent', 'topic': 'N/A'}
        report = {**agent, 'host': host, 'configurations': {'bridge_mappings': {}}}
        directory.get_plugin().create_or_update_agent(context.get_admin_context(), report)
    serve_with_eventlet('network', in_turn(app))


def nova():
    import nova.monkey_patch  # noqa: F401
    from nova import config, context, objects, service
    from nova.api import wsgi
    from nova.db import migration
    from oslo_log import log

    objects.register_all()
    filters = [
        'nova.api.compute_req_id:ComputeReqIdMiddleware.factory',
        'nova.api.openstack:FaultWrapper.factory',
        AUTH_TOKEN,
        'nova.api.auth:NovaKeystoneContext.factory',
    ]
    paste = {
        'composite:nova': {'use': 'call:nova.api.openstack.urlmap:urlmap_factory', '/': 'versions', '/v2.1': 'api'},
        **pipeline('api', *filters, app='v21'),
        **application('versions', 'nova.api.openstack.compute.versions:Versions.factory'),
        **application('v21', 'nova.api.openstack.compute:APIRouterV21.factory'),
    }
    os.mkdir('/tmp/instances')
    file = configure(
        'nova',
        {'compute_driver': 'fake.FakeDriver', 'my_ip': ADDRESS, 'service_down_time': FOR_EVER, 'report_interval': 0},
        database=database('cell1'),
        api_database=database('nova'),
        wsgi={'api_paste_config': write('nova-paste.ini', paste)},
        placement=ADMIN,
        neutron=ADMIN,
        vnc={'enabled': False},
    )
    config.parse_args(['nova'], default_config_files=[file])
    log.setup(config.CONF, 'nova')
    migration.db_sync(database='api')
    migration.db_sync()
    shutil.copy('/tmp/cell1.db', '/tmp/cell0.db')
    admin = context.get_admin_context()
    for name, uuid in [('cell0', objects.CellMapping.CELL0_UUID), ('cell1', '11111111-1111-4111-8111-111111111111')]:
        connection = database(name)['connection']
        objects.CellMapping(admin, uuid=uuid, name=name, transport_url='fake:/', database_connection=connection).create()

    wait_for('identity', 'placement')
    parts = [('conductor', None), ('scheduler', None), *[('compute', host) for host in HYPERVISORS]]
    for part, host in parts:
        service.Service.create(host=host, binary=f'nova-{part}', periodic_enable=False).start()
    objects.host_mapping.discover_hosts(admin)
    serve_with_eventlet('compute', wsgi.Loader().load_app('nova'))


for run in [keystone, glance, placement, neutron, nova]:
    if os.fork() == 0:
        output = os.open(f'/tmp/{run.__name__}.log', os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(output, 1)
        os.dup2(output, 2)
        try:
            run()
        except BaseException:
            traceback.print_exc()
        os._exit(1)
os.wait()
sys.exit(1)
