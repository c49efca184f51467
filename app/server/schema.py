"""Prints the OpenAPI schema of every route, from which the pages' types are generated."""

import json

from overhand.app.demo import routes as demo_routes
from overhand.app.devices import routes as device_routes
from overhand.app.server import setup_routes
from overhand.app.server.web import build
from overhand.app.teaching import routes as teaching_routes

if __name__ == "__main__":
    routers = (setup_routes.router, demo_routes.router, device_routes.setup, device_routes.shuffler)
    print(json.dumps(build(*routers, teaching_routes.router).openapi()))
