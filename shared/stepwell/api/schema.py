"""Prints the OpenAPI document, from which the web app's types are generated."""

import json

from stepwell.api.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app().openapi(), indent=2))
