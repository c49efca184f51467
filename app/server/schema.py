"""Prints the OpenAPI schema of every route, from which the pages' types are generated."""

import json

from overhand.app.server import demo_routes
from overhand.app.server.assembly import ROUTERS
from overhand.app.server.web import build

if __name__ == "__main__":
    print(json.dumps(build(*ROUTERS, demo_routes.router).openapi()))
