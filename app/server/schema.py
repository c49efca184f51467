"""Prints the OpenAPI schema of every route, from which the pages' types are generated."""

import json

from overhand.app.demo.routes import router as demo_router
from overhand.app.server.evening import ROUTERS
from overhand.app.server.web import build

if __name__ == "__main__":
    print(json.dumps(build(*ROUTERS, demo_router).openapi()))
