"""Shows the lab as a public cloud: one TLS address, a path for each service, and small pages."""
import http.client
import os
import re
import ssl
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

ETC = os.path.join(os.environ['LAB_DIR'], 'etc')
PORTS = dict(map(str.split, open(ETC + '/ports')))
NAMES = {port: name for name, port in PORTS.items()}
ROOT = 'https://127.0.0.1:%s/cloud/' % PORTS['public-proxy']
PAGE_SIZE = 2

# The listings that a service cuts off at its own maximum, with a link to the next page.
PAGED = {
    'neutron': r'/v2\.0/(networks|subnets|subnetpools|ports|routers|floatingips|security-groups|security-group-rules'
               r'|trunks|qos/policies|rbac-policies)',
    'nova-api': r'/v2\.1/(servers|flavors)(/detail)?',
    'cinder-api': r'/v3/\w+/((volumes|snapshots|backups)(/detail)?|types)',
    'glance': r'/v2/images',
    'octavia-api': r'/v2(\.0)?/lbaas/(loadbalancers|listeners|pools|healthmonitors|l7policies|pools/[\w-]+/members)',
    'designate-api': r'/v2/(zones|zones/[\w-]+/recordsets)',
    'barbican': r'/v1/(secrets|containers|orders)',
    'magnum-api': r'/v1/(clusters|clustertemplates)(/detail)?',
}
HOP_HEADERS = {'connection', 'content-length', 'host', 'transfer-encoding', 'accept-encoding'}


def published(text):
    """Turns the services' own addresses, as in the catalog and in links, into the proxy's."""
    return re.sub(r'http://127\.0\.0\.1:(\d+)', lambda url: ROOT + NAMES[url[1]] if url[1] in NAMES else url[0], text)


def with_small_page(query):
    fields = parse_qsl(query, keep_blank_values=True)
    limit = min([PAGE_SIZE] + [int(value) for key, value in fields if key == 'limit' and value.isdigit() and int(value)])
    return urlencode([field for field in fields if field[0] != 'limit'] + [('limit', limit)])


class Handler(BaseHTTPRequestHandler):
    protocol_version = 'HTTP/1.1'
    disable_nagle_algorithm = True

    def forward(self):
        url = urlsplit(self.path)
        route = re.fullmatch(r'/cloud/([\w-]+)(/.*)?', url.path)
        if not route or route[1] not in PORTS:
            return self.send_error(404)
        service, path, query = route[1], route[2] or '/', url.query
        if self.command == 'GET' and re.fullmatch(PAGED.get(service, ''), path):
            query = with_small_page(query)

        upstream = http.client.HTTPConnection('127.0.0.1', int(PORTS[service]), timeout=300)
        upstream.request(self.command, path + ('?' + query if query else ''),
                         self.rfile.read(int(self.headers.get('Content-Length', 0))),
                         {key: value for key, value in self.headers.items() if key.lower() not in HOP_HEADERS})
        reply = upstream.getresponse()
        body = reply.read()
        upstream.close()
        if service != 'swift-proxy' and 'json' in reply.getheader('Content-Type', ''):
            body = published(body.decode()).encode()

        self.log_request(reply.status)
        self.send_response_only(reply.status)
        for key, value in reply.getheaders():
            if key.lower() not in HOP_HEADERS:
                self.send_header(key, published(value))
        self.send_header('Content-Length', len(body))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = forward


class Server(ThreadingHTTPServer):
    request_queue_size = 128


if __name__ == '__main__':
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(ETC + '/public.pem', ETC + '/public.key')
    server = Server(('127.0.0.1', int(PORTS['public-proxy'])), Handler)
    server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.serve_forever()
